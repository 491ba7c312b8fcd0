#!lua flags=no-writes
-- Input: {tenant, scope, keys, bytes}. Result: a read for each key, until they have that many bytes together.
-- @include lib/base
-- @include lib/json
-- @include lib/memory

local reads, bytes = {}, 0
for i, key in ipairs(args.keys) do
  if bytes >= args.bytes then break end
  reads[i] = useMemory(args.tenant, args.scope, 'read', key)
  bytes = bytes + #reads[i]
end
return reply(jsonArray(reads))
