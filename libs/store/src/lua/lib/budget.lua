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

-- `line` is `<agent>:<model>`, escaped. A day's usage is a hash of `<user>:<line>:<counter>`.
function Budget.spend(session, line, tokens)
  local work, run, tenant = Records.get(session.lead), Task.run(session), tenantOf(session)
  local day = tenantKey(session.tenant) .. ':usage:' .. TODAY
  for counter, amount in pairs({ turns = 1, inputTokens = tokens.inputTokens, outputTokens = tokens.outputTokens }) do
    add(work, counter, amount)
    add(run, counter, amount)
    call('HINCRBY', day, run.user .. ':' .. line .. ':' .. counter, amount)
  end
  if tonumber(tenant.day) ~= TODAY then
    tenant.day, tenant.dayTokens = TODAY, nil
    call('EXPIRE', day, USAGE_KEEP_DAYS * DAY_MS / 1000)
  end
  add(tenant, 'dayTokens', tokens.inputTokens + tokens.outputTokens)
  RunIndex.rank(run)
  session.charged, session.attempt, session.deaths = nil, nil, nil
end
