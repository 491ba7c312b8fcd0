#!lua
-- A client's write to a team's memory.
-- Input: {tenant, born, scope, key, value}. Result: false if the tenant has been deleted meanwhile.
-- @include lib/base
-- @include lib/memory

local born, deleting = unpack(call('HMGET', tenantKey(args.tenant), 'born', 'deleting'))
if born ~= args.born or deleting then return reply('false') end
useMemory(args.tenant, args.scope, 'write', args.key, args.value)
return reply('true')
