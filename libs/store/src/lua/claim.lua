#!lua flags=allow-oom
-- Takes a session's lease and begins its turn: reads the mailbox, and takes a turn from the run's budget.
-- Input: {session, token, leaseMs, known, admits}; `known` is how many transcript entries the caller already has.
-- Result: the session as the turn needs it, or null if there is nothing to do.
-- A turn that has lost several holders gives {suspect: deaths} and waits, until a caller `admits` that many.
-- Events: message, mail.read.
-- @include lib/engine
-- @include lib/budget

local SUSPECT_DEATHS = 3
local SUSPECT_PAUSE_MS = 1000

local session = Records.get(args.session)
if not session then return reply() end
local deaths = tonumber(session.deaths or 0)
local isAdmitted = deaths == args.admits
local isFree = session.state == 'ready' or isAdmitted and session.state == 'sleeping'
if not isFree and session.token ~= args.token then return reply() end
if deaths >= SUSPECT_DEATHS and not isAdmitted then
  Session.pause(session, 'sleeping', NOW + SUSPECT_PAUSE_MS)
  return respond('{"suspect":' .. deaths .. '}')
end
local tenant = tenantOf(session)

local function beginTurn()
  Mailbox.read(session)
  if session.automatic then return true end
  if tenant.paused then return Session.pause(session, 'held') end
  -- A run without budget stops here, and the task may go on for another.
  while session.lead and not Budget.grant(session, Task.run(session), tenant) do Run.review(Task.run(session)) end
  return session.lead ~= nil
end

if not session.pending and not beginTurn() then return respond() end

session.state, session.token, session.wake, session.nudged = 'running', args.token, nil, nil
schedule('turn', session.id, NOW + args.leaseMs)

local run = Task.run(session)
local first = math.min(args.known or session.from or 0, session.length or 0)
local pauses = call('HGETALL', SHARD .. 'pauses')
for i = 1, #pauses, 2 do pauses[(i + 1) / 2] = pauses[i] .. ':' .. pauses[i + 1] end

return respond('{"now":' .. NOW
  .. ',"spec":' .. session.spec
  .. ',"createdAt":' .. session.createdAt
  .. ',"first":' .. first
  .. ',"entries":' .. jsonArray(call('LRANGE', keyOf(session, ':log'), first, -1))
  .. ',"opened":' .. (session.opened or 0)
  .. ',"calls":"' .. Calls.states(session)
  .. '","memo":' .. (session.memo or '{}')
  .. ',"attempt":' .. (session.attempt or '{}')
  .. ',"deaths":' .. deaths
  .. ',"revision":' .. session.catalog
  .. ',"runId":"' .. run.id
  .. '","runSession":"' .. run.session
  .. '","run":' .. run.spec
  .. ',"live":' .. (run.live and 'true' or 'false')
  .. ',"born":"' .. tenant.born
  .. '","epoch":' .. (tenant.epoch or 0)
  .. ',"models":' .. (tenant.models or 'null')
  .. ',"pauses":{' .. table.concat(pauses, ',', 1, #pauses / 2) .. '}}')
