-- A run's ledger, `:open`, is the set of its open work. It ends when that is empty, or when it is stopped.

function Run.isOpen(run)
  return run ~= nil and run.status == nil
end

function Run.open(run)
  run.createdAt, run.progressAt = NOW, NOW
  Records.create(run)
  RunIndex.add(run, 'open')
  call('SADD', SHARD .. run.session .. ':runs', run.id)
  if run.debug then call('SADD', tenantKey(run.tenant) .. ':debug', run.id) end
  if run.key then call('SADD', SHARD .. run.key .. ':runs', run.id) end
  if run.maxMs then schedule('budget', run.id, NOW + run.maxMs) end
  return run
end

local function endRun(run)
  Events.add(run, 'run.ended', { id = run.session, agent = '0' })
  RunIndex.remove(run, 'open')
  RunIndex.add(run, run.status)
  call('SREM', SHARD .. run.session .. ':runs', run.id)
  if run.debug then call('SREM', tenantKey(run.tenant) .. ':debug', run.id) end
  if run.key then call('SREM', SHARD .. run.key .. ':runs', run.id) end
  if run.maxMs then unschedule('budget', run.id) end
  schedule('expire', run.id, NOW + RUN_KEEP_MS)
  run.endedAt = NOW
  run.progressAt, run.catalog, run.granted, run.key, run.debug = nil, nil, nil, nil, nil
  run.maxTurns, run.maxTokens, run.maxMs = nil, nil, nil
  announce('runs', run.id)
end

-- Marks the run as stopped. Its work is stopped when it is reviewed.
function Run.stop(run, outcome)
  if not Run.isOpen(run) then return end
  run.status = outcome.status == 'cancelled' and 'cancelled' or 'failed'
  run.error = outcome.error
  Run.touch(run)
end

function Run.exceedBudget(run, what)
  Run.stop(run, failure('failed', 'budget_exceeded', 'The run has used up ' .. what .. '.'))
end

-- Takes the outcome of a task that read this run's input, in the session that the run was sent to.
function Run.conclude(run, outcome)
  if outcome.status ~= 'completed' then return Run.stop(run, outcome) end
  if Run.isOpen(run) then run.output = outcome.output end
end

function Run.review(run)
  if run.endedAt then return end
  local ledger = keyOf(run, ':open')
  if Run.isOpen(run) then
    if call('EXISTS', ledger) == 1 then return end
    run.status = 'completed'
  else
    local stopped = failure('cancelled', 'cancelled', 'The run was stopped.')
    for _, id in ipairs(call('SMEMBERS', ledger)) do
      local work = Records.get(id)
      if work then Work.abandon(work, stopped) end
    end
  end
  endRun(run)
end

-- Deletes a run that has ended.
function Run.remove(run)
  local session = run.transient and Records.get(run.session)
  if session then Session.remove(session) end
  RunIndex.remove(run, run.status)
  unschedule('expire', run.id)
  call('UNLINK', keyOf(run, ':events'))
  Records.remove(run)
end
