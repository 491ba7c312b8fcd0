#!lua flags=no-writes
-- A part of the run list, from the narrowest indexes that lib/run-index keeps for it.
-- Input: {tenant, user, target, status, idleMs, byTokens, after, count}; all but `count` are optional.
-- Result: {found, reached}. All classes are read at one moment, so a run that ends meanwhile keeps its place.
-- @include lists/merge

-- How many runs one call may look at beyond those that it gives.
local EFFORT = 2000
local ALL = { 'open', 'completed', 'failed', 'cancelled' }

local function classesWanted()
  local status = args.status
  if status == 'running' or args.idleMs and not status then return { 'open' } end
  if args.idleMs and status ~= 'waiting' then return {} end
  return status and { status } or ALL
end

local function matches(id)
  local user, target, requests, progressAt = unpack(call('HMGET', SHARD .. id, 'user', 'target', 'requests', 'progressAt'))
  if args.user and user ~= args.user or args.target and target ~= args.target then return false end
  if args.status == 'running' and requests or args.status == 'waiting' and not requests then return false end
  return not args.idleMs or NOW - progressAt >= args.idleMs
end

local function narrowest(wide, class)
  local ofUser = args.user and wide .. ':user:' .. args.user .. ':' .. class
  local ofTarget = args.target and wide .. ':target:' .. args.target .. ':' .. class
  if ofUser and ofTarget and call('ZCARD', ofTarget) < call('ZCARD', ofUser) then return ofTarget end
  return ofUser or ofTarget or wide .. ':' .. class
end

local function rankedHere(index, ranking)
  local positions, taken = {}, 0
  for _, id in ipairs(call('ZRANGE', index, 0, -1)) do
    local position = { id = id, score = tonumber(call('ZSCORE', ranking, id)) }
    if not args.after or precedes(args.after, position) then positions[#positions + 1] = position end
  end
  table.sort(positions, precedes)
  return function()
    taken = taken + 1
    return positions[taken]
  end
end

-- Only the wide scopes rank open runs. A few of them are ranked here; many are easy to find in the wide ranking.
local function streamByTokens(wide, index, class)
  if class ~= 'open' and class ~= 'waiting' then return streamOf(index .. ':tokens', args.after) end
  local ranking = wide .. ':open:tokens'
  local size = call('ZCARD', index)
  local looksForOnePage = args.count * call('ZCARD', ranking) / size
  if size > math.min(looksForOnePage, EFFORT) then return streamOf(ranking, args.after) end
  return rankedHere(index, ranking)
end

-- A run cannot have been idle for longer than it has existed.
local function startByAge()
  local youngest = args.idleMs and { score = NOW - args.idleMs + 1, id = '' }
  return youngest and (not args.after or precedes(args.after, youngest)) and youngest or args.after
end

-- Users and targets are indexed within their tenant.
local function wideScopes()
  if not (args.tenant or args.user or args.target) then return { SHARD .. 'runs' } end
  local scopes = args.tenant and { args.tenant } or call('ZRANGE', SHARD .. 'tenants', 0, -1)
  for i, tenant in ipairs(scopes) do scopes[i] = tenantKey(tenant) .. ':runs' end
  return scopes
end

local streams = {}
for _, wide in ipairs(wideScopes()) do
  for _, class in ipairs(classesWanted()) do
    local index = narrowest(wide, class)
    if call('EXISTS', index) == 1 then
      streams[#streams + 1] = args.byTokens and streamByTokens(wide, index, class) or streamOf(index, startByAge())
    end
  end
end

local isFiltered = args.user or args.target or args.status or args.idleMs
return reply(mergeJson(streams, args.count, args.count + EFFORT, isFiltered and matches))
