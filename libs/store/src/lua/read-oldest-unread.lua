#!lua flags=no-writes
-- Searches a slice of the shard's open runs, oldest first, for unread work that is older than any found so far.
-- A search at each scrape spares every hand-off the upkeep of an index.
-- Input: {from, ageMs}. Result: the same, to go on with. `from` is null at the end.
-- @include lib/base

local RUNS_AT_ONCE, WORK_AT_ONCE = 200, 1000

local oldest, seen = NOW - args.ageMs, 0
local function found(from)
  return reply('{"ageMs":' .. NOW - oldest .. ',"from":' .. from .. '}')
end

local runs = call('ZRANGE', SHARD .. 'runs:open', args.from, args.from + RUNS_AT_ONCE - 1, 'WITHSCORES')
for i = 1, #runs / 2 do
  -- No work is older than its run.
  if tonumber(runs[2 * i]) >= oldest then return found('null') end
  for _, id in ipairs(call('SMEMBERS', SHARD .. runs[2 * i - 1] .. ':open')) do
    local place, startedAt = unpack(call('HMGET', SHARD .. id, 'place', 'startedAt'))
    if place == 'inbox' or place == 'queue' then oldest = math.min(oldest, startedAt) end
    seen = seen + 1
  end
  if i == RUNS_AT_ONCE or seen >= WORK_AT_ONCE then return found(args.from + i) end
end
return found('null')
