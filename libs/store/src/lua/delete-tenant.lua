#!lua flags=allow-oom
-- Closes a tenant at once. The chore `purge` then deletes what it has.
-- Input: {tenant}. Result: whether there was such a tenant.
-- @include lib/base

local head = tenantKey(args.tenant)
if call('HEXISTS', head, 'born') == 0 then return reply('false') end
call('HSET', head, 'deleting', 1)
call('ZADD', DUE, NOW, 'purge:' .. args.tenant)
return reply('true')
