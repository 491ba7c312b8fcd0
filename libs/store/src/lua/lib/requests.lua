-- A question or approval is work that no session does. It is listed with its run, and for each `audience` that may answer.

local function listsOf(work, run)
  local lists = { keyOf(run, ':requests') }
  for principal in string.gmatch(work.audience, '%S+') do
    lists[#lists + 1] = tenantKey(run.tenant) .. ':requests:' .. principal
  end
  return lists
end

function Requests.open(work, session)
  local run = Task.run(session)
  Work.start(work, session)
  work.request = prepend('"id":"' .. work.id .. '","run":"' .. run.id .. '","session":"' .. session.id .. '","agent":'
    .. session.agent .. ',"createdAt":' .. NOW .. ',"expiresAt":' .. NOW + work.deadlineMs, work.request)
  for _, list in ipairs(listsOf(work, run)) do call('ZADD', list, NOW, work.id) end
  if not run.requests then RunIndex.add(run, 'waiting') end
  add(run, 'requests', 1)
  Events.add(run, 'request.opened', session, work.request)
  announce('runs', run.id)
end

local CLOSED_AS = { timeout = 'expired', cancelled = 'cancelled' }

-- An answer's outcome is `{status, result, by}`, and its status is `answered`, `approved` or `denied`.
function Requests.close(work, outcome)
  local run, session = Records.get(work.run), Records.get(work.from)
  for _, list in ipairs(listsOf(work, run)) do call('ZREM', list, work.id) end
  add(run, 'requests', -1)
  if not run.requests then RunIndex.remove(run, 'waiting') end
  Events.add(run, 'request.closed', session, '"' .. work.id .. '","'
    .. (CLOSED_AS[outcome.status] or outcome.status) .. '"' .. (outcome.by and ',' .. outcome.by or ''))
  if not work.reply then return end
  if outcome.status == 'approved' then
    Calls.mark(session, work.call, 't')
  else
    Calls.resolve(session, work.call, outcome.result or refusalJson(outcome))
  end
  Calls.nudge(session)
end
