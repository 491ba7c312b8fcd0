#!lua flags=allow-oom
-- Lists, reads or deletes in a team's memory, for a client.
-- Input: {tenant, scope, action, key}. Result: what the tool Memory would give.
-- @include lib/base
-- @include lib/json
-- @include lib/memory

return reply(useMemory(args.tenant, args.scope, args.action, args.key))
