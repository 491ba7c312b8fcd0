#!lua flags=allow-oom
-- Takes a session's lease and begins its turn: reads the mailbox, and takes a turn from the run's budget.
-- Input: a list of {session, token, leaseMs, known, admits}; the caller already has `known` transcript entries.
-- Result: for each, the session as the turn needs it, or null if there is nothing to do.
-- A turn that has lost several holders gives {suspect: deaths} and waits, until a caller `admits` that many.
-- Events: message, mail.read.
-- @include lib/engine
-- @include lib/budget

local SUSPECT_DEATHS = 3
local SUSPECT_PAUSE_MS = 1000

local pauses = call('HGETALL', SHARD .. 'pauses')
for i = 1, #pauses, 2 do pauses[(i + 1) / 2] = pauses[i] .. ':' .. pauses[i + 1] end
local ENDING = ',"now":' .. digits(NOW) .. ',"pauses":{' .. table.concat(pauses, ',', 1, #pauses / 2) .. '}}'

local function beginTurn(session)
  local tenant = tenantOf(session)
  Mailbox.read(session)
  if session.automatic then return true end
  if tenant.paused then return Session.pause(session, 'held') end
  -- A run without budget stops here, and the task may go on for another.
  while session.lead and not Budget.grant(session, Task.run(session), tenant) do Run.review(Task.run(session)) end
  return session.lead ~= nil
end

local function claimJson(session, known)
  local run, tenant = Task.run(session), tenantOf(session)
  local first = digits(math.min(known or session.from or 0, session.length or 0))
  return '{"spec":' .. session.spec
    .. ',"createdAt":' .. session.createdAt
    .. ',"first":' .. first
    .. ',"entries":[' .. table.concat(call('LRANGE', keyOf(session, ':log'), first, '-1'), ',')
    .. '],"opened":' .. (session.opened or '0')
    .. ',"calls":"' .. Calls.states(session)
    .. '","memo":' .. (session.memo or '{}')
    .. ',"attempt":' .. (session.attempt or '{}')
    .. ',"deaths":' .. (session.deaths or '0')
    .. ',"revision":' .. session.catalog
    .. ',"runId":"' .. run.id
    .. '","runSession":"' .. run.session
    .. '","run":' .. run.spec
    .. ',"live":' .. (run.live and 'true' or 'false')
    .. ',"born":"' .. tenant.born
    .. '","epoch":' .. (tenant.epoch or '0')
    .. ',"models":' .. (tenant.models or 'null') .. ENDING
end

local function claim(request)
  local session = Records.get(request.session)
  if not session then return nil end
  local deaths = tonumber(session.deaths or 0)
  local isAdmitted = deaths == request.admits
  local isFree = session.state == 'ready' or isAdmitted and session.state == 'sleeping'
  if not isFree and session.token ~= request.token then return nil end
  if deaths >= SUSPECT_DEATHS and not isAdmitted then
    Session.pause(session, 'sleeping', NOW + SUSPECT_PAUSE_MS)
    return '{"suspect":' .. deaths .. '}'
  end
  if not session.pending and not beginTurn(session) then return nil end

  session.state, session.token, session.wake, session.nudged = 'running', request.token, nil, nil
  schedule('turn', session.id, NOW + request.leaseMs)
  return claimJson(session, request.known)
end

return respond(handleEach(claim))
