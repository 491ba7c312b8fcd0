#!lua flags=allow-oom
-- Makes a tenant if it is new, sets its limits, and gives it a key.
-- Input: {tenant, set, clear, key}; all but `tenant` are optional. Result: false while the tenant is being deleted.
-- @include lib/base

local head = tenantKey(args.tenant)
if call('HEXISTS', head, 'deleting') == 1 then return reply('false') end
if call('HSETNX', head, 'born', NOW) == 1 then call('ZADD', SHARD .. 'tenants', NOW, args.tenant) end

if args.set then
  for field, value in pairs(args.set) do call('HSET', head, field, value) end
  for _, field in ipairs(args.clear) do call('HDEL', head, field) end
  call('HINCRBY', head, 'epoch', 1)
  call('ZADD', DUE, NOW, 'unpause:' .. args.tenant)
end

local key = args.key
if key and call('HSETNX', SHARD .. key.id, 'hash', key.hash) == 1 then
  call('HSET', SHARD .. key.id, 'tenant', args.tenant, 'spec', key.spec)
  call('ZADD', head .. ':keys', NOW, key.id)
  if key.expiresAt then call('ZADD', DUE, key.expiresAt, 'lapse:' .. key.id) end
end
return reply('true')
