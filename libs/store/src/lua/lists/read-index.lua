#!lua flags=no-writes
-- Input: {keys, after, count}, where the keys are sorted sets of this shard. Result: {found, reached}.
-- @include lists/merge

local streams = {}
for i, key in ipairs(args.keys) do streams[i] = streamOf(key, args.after) end
return reply(mergeJson(streams, args.count, args.count))
