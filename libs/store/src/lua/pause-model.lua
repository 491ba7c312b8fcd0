#!lua flags=allow-oom
-- Keeps this shard's turns away from a model for a while.
-- Input: {model, ms}, with the model's name as JSON.
-- @include lib/base

local pauses = SHARD .. 'pauses'
local ending = math.max(NOW + args.ms, tonumber(call('HGET', pauses, args.model) or 0))
call('HSET', pauses, args.model, ending)
call('ZADD', DUE, ending, 'resume:' .. args.model)
return reply()
