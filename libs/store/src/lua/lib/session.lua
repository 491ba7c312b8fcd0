-- A session's `state` is one of
--   ready     a job is owed or waiting       running   someone holds its lease
--   parked    it waits for other work        sleeping  it waits to retry
--   held      its tenant is paused           idle      it has no task
-- A sleeping or held session always has a task.
-- Its entry `turn` in the `due` set is when to look for its job, when its lease runs out, or when it wakes.

local WAKE = clock[1] .. format('%06d', clock[2])
local JOB_GRACE_MS = 3000
local EXPIRY_CHECK_MS = 24 * 3600 * 1000

local function sessionIndexes(session)
  local sessions = tenantKey(session.tenant) .. ':sessions'
  return sessions, sessions .. (session.user and ':user:' .. session.user or ':shared')
end

function Session.append(session, entries)
  callWithAll('RPUSH', keyOf(session, ':log'), entries)
  add(session, 'length', #entries)
end

-- Starts with what the source's model would see: its summary, and what follows that, up to `length`.
local function copyContext(session, source, length)
  local first = tonumber(source.from or 0)
  length = tonumber(length or source.complete or 0)
  if length > first then Session.append(session, call('LRANGE', keyOf(source, ':log'), first, length - 1)) end
  session.memo = source.memo
end

-- `plan` is `{record, fork = {session, length}, history}`. A lasting session may exist already.
function Session.obtain(plan)
  local session = plan.record.lasting and Records.get(plan.record.id)
  if session then return session end
  session = Records.create(plan.record)
  session.state, session.createdAt = 'idle', NOW
  local source = plan.fork and Records.get(plan.fork.session)
  if source then copyContext(session, source, plan.fork.length) end
  if plan.history then Session.append(session, plan.history) end
  session.complete = session.length
  if session.listed then
    for _, index in ipairs({ sessionIndexes(session) }) do call('ZADD', index, NOW, session.id) end
  end
  return session
end

-- Ends its lease or wait. It is `released` only until this script reviews it.
function Session.release(session)
  if session.state == 'held' then call('SREM', tenantKey(session.tenant) .. ':held', session.id) end
  session.state, session.token, session.seq, session.wake = 'released', nil, nil, nil
  Session.touch(session)
end

function Session.revoke(session)
  if session.token then announce('control', 'abort ' .. session.token) end
  Session.release(session)
end

function Session.pause(session, state, wakeAt)
  Session.release(session)
  session.state = state
  if wakeAt then return schedule('turn', session.id, wakeAt) end
  unschedule('turn', session.id)
  call('SADD', tenantKey(session.tenant) .. ':held', session.id)
end

local function discard(session)
  unschedule('turn', session.id)
  if session.expires then unschedule('idle', session.id) end
  if session.listed then
    for _, index in ipairs({ sessionIndexes(session) }) do call('ZREM', index, session.id) end
  end
  call('UNLINK', keyOf(session, ':log'), keyOf(session, ':mail'))
  Records.remove(session)
end

-- Ends the session. Whoever still waits for it hears `recipient_gone`.
function Session.remove(session)
  local gone = failure('failed', 'recipient_gone', 'The recipient ended before it had answered.')
  session.lasting = nil
  Mailbox.abandon(session, gone)
  if session.lead then Task.finish(session, gone) end
  discard(session)
end

-- Looks again later if sessions are kept for ever, since that setting may change.
function Session.scheduleExpiry(session)
  local keptUntil = SESSION_KEEP_MS and session.activeAt + SESSION_KEEP_MS or math.huge
  schedule('idle', session.id, math.min(keptUntil, NOW + EXPIRY_CHECK_MS))
end

function Session.jobJson(session)
  local work = Records.get(session.lead or Mailbox.first(session))
  return '{"queue":"' .. session.queue .. '","session":"' .. session.id .. '","wake":"' .. session.wake
    .. '","agent":' .. session.agent .. ',"run":"' .. work.run .. '"}'
end

local function hasWorkToDo(session)
  if session.pending then return session.nudged ~= nil end
  return session.again ~= nil or Mailbox.hasInput(session)
end

-- Puts the session into the state that its contents call for. Gives the job that is now owed, if any.
function Session.review(session)
  local state = session.state
  if not Records.exists(session) or state == 'running' or state == 'sleeping' or state == 'held' then return end
  if hasWorkToDo(session) then
    if state == 'ready' then return end
    session.state, session.wake = 'ready', WAKE
    schedule('turn', session.id, NOW + JOB_GRACE_MS)
    return Session.jobJson(session)
  end
  -- What kept the task open has been withdrawn.
  if session.answer and not session.owns then return Task.finish(session, cjson.decode(session.answer)) end
  if not session.lead and not session.lasting then return discard(session) end
  if state ~= 'parked' then unschedule('turn', session.id) end
  session.state, session.wake = session.lead and 'parked' or 'idle', nil
  if session.lead then return end
  session.activeAt = NOW
  if session.expires then Session.scheduleExpiry(session) end
end
