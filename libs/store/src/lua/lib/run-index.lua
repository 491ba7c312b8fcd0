-- The sorted sets that the run list reads: `<scope>:<class>` by age, and `<scope>:<class>:tokens`.
-- A class is `open`, `waiting` (those open runs that need the user), or how a run ended.

local RunIndex = {}

-- Open runs are ranked by tokens at every turn, so only in the two widest scopes.
local WIDE_SCOPES = 2

local function scopesOf(run)
  local runs = tenantKey(run.tenant) .. ':runs'
  return { SHARD .. 'runs', runs, runs .. ':user:' .. run.user, runs .. ':target:' .. run.target }
end

local function tokensOf(run)
  return (run.inputTokens or 0) + (run.outputTokens or 0)
end

local function isRanked(class, scope)
  return class ~= 'waiting' and (class ~= 'open' or scope <= WIDE_SCOPES)
end

function RunIndex.add(run, class)
  local createdAt, tokens = digits(run.createdAt), digits(tokensOf(run))
  for i, scope in ipairs(scopesOf(run)) do
    call('ZADD', scope .. ':' .. class, createdAt, run.id)
    if isRanked(class, i) then call('ZADD', scope .. ':' .. class .. ':tokens', tokens, run.id) end
  end
end

function RunIndex.remove(run, class)
  for i, scope in ipairs(scopesOf(run)) do
    call('ZREM', scope .. ':' .. class, run.id)
    if isRanked(class, i) then call('ZREM', scope .. ':' .. class .. ':tokens', run.id) end
  end
end

function RunIndex.rank(run)
  local scopes, tokens = scopesOf(run), digits(tokensOf(run))
  for i = 1, WIDE_SCOPES do call('ZADD', scopes[i] .. ':open:tokens', tokens, run.id) end
end
