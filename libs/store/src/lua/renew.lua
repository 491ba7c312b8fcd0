#!lua flags=allow-oom
-- Extends leases. One that has run out but has not been taken over yet is still good.
-- Input: {leaseMs, leases: [[session, token]]}
-- Result: for each, `lost`, `nudged` (one of its calls may now run) or `held`.
-- @include lib/base

local states = {}
for i, lease in ipairs(args.leases) do
  local token, nudged = unpack(call('HMGET', SHARD .. lease[1], 'token', 'nudged'))
  if token == lease[2] then call('ZADD', DUE, NOW + args.leaseMs, 'turn:' .. lease[1]) end
  states[i] = token ~= lease[2] and '"lost"' or nudged and '"nudged"' or '"held"'
end
return reply(jsonArray(states))
