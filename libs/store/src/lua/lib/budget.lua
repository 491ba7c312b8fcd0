-- What a turn may spend, and the record of what it has spent.

local DAY_MS = 24 * 3600 * 1000
local USAGE_KEEP_DAYS = 400
local TODAY = math.floor(NOW / DAY_MS)

local Budget = {}

function Budget.isTenantSpent(tenant)
  return tenant.tokensPerDay and tonumber(tenant.day) == TODAY
    and tonumber(tenant.dayTokens or 0) >= tonumber(tenant.tokensPerDay)
end

-- Takes a turn from the run's budget, once for each model call however often it is tried. Stops the run if there is none.
function Budget.grant(session, run, tenant)
  if session.charged == run.id then return true end
  if tonumber(run.granted or 0) >= tonumber(run.maxTurns) then
    Run.exceedBudget(run, 'its budget of ' .. run.maxTurns .. ' turns')
  elseif run.maxTokens and tokensOf(run) >= tonumber(run.maxTokens) then
    Run.exceedBudget(run, 'its budget of ' .. run.maxTokens .. ' tokens')
  elseif Budget.isTenantSpent(tenant) then
    Run.exceedBudget(run, "the tenant's " .. tenant.tokensPerDay .. ' tokens a day')
  else
    add(run, 'granted', 1)
    session.charged = run.id
  end
  return Run.isOpen(run)
end

local function count(tally, tokens)
  add(tally, 'turns', 1)
  add(tally, 'inputTokens', tokens.inputTokens)
  add(tally, 'outputTokens', tokens.outputTokens)
end

-- What this script has charged: by tenant and line, and to which runs.
local spent, charged = {}, {}

-- `line` is `<agent>:<model>`, escaped. Budget.save must follow.
function Budget.spend(session, line, tokens)
  local run, tenant = Task.run(session), tenantOf(session)
  line = run.user .. ':' .. line .. ':'
  local lines = spent[tenant] or {}
  spent[tenant], lines[line], charged[run] = lines, lines[line] or {}, true
  count(Records.get(session.lead), tokens)
  count(run, tokens)
  count(lines[line], tokens)
  if tonumber(tenant.day) ~= TODAY then tenant.day, tenant.dayTokens = TODAY, nil end
  add(tenant, 'dayTokens', tokens.inputTokens + tokens.outputTokens)
  session.charged, session.attempt, session.deaths = nil, nil, nil
end

-- A day's usage is a hash of `<user>:<line>:<counter>`.
function Budget.save()
  for tenant, lines in pairs(spent) do
    local day = tenantKey(tenant.id) .. ':usage:' .. digits(TODAY)
    for line, tally in pairs(lines) do
      for counter, amount in pairs(tally) do call('HINCRBY', day, line .. counter, digits(amount)) end
    end
    call('EXPIRE', day, digits(USAGE_KEEP_DAYS * DAY_MS / 1000), 'NX')
  end
  for run in pairs(charged) do
    if not run.endedAt then RunIndex.rank(run) end
  end
end
