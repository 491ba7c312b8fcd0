-- A task is the work that a session has read and not yet answered, its `:inputs`.
-- Its `lead` is the input from the oldest run: turns, and the work that they start, are charged to that.

local function isOlder(work, other)
  local run, otherRun = Records.get(work.run), Records.get(other.run)
  if Run.isOpen(run) ~= Run.isOpen(otherRun) then return Run.isOpen(run) end
  return tonumber(run.createdAt) < tonumber(otherRun.createdAt)
end

local function follow(session, work)
  session.lead = work.id
  if not session.automatic then Work.show(work, session) end
end

function Task.inputs(session)
  local works = {}
  for i, id in ipairs(call('ZRANGE', keyOf(session, ':inputs'), 0, -1)) do works[i] = Records.get(id) end
  return works
end

function Task.join(session, work)
  work.session, work.place = session.id, 'inputs'
  call('ZADD', keyOf(session, ':inputs'), work.order, work.id)
  if not session.lead then
    session.catalog, session.opened = work.catalog or Records.get(work.run).catalog, session.length
  end
  if not session.lead or isOlder(work, Records.get(session.lead)) then follow(session, work) end
end

-- The run that the task works for. That run is not open only while it is being stopped.
function Task.run(session)
  return Records.get(Records.get(session.lead).run)
end

-- The Results that a task has read for a run are no reason to go on once that run's input has left.
local function outlasts(work, leaving)
  return not leaving or (work ~= leaving and not (work.kind == 'result' and work.run == leaving.run))
end

local function oldestOpenInput(session, leaving)
  local oldest
  for _, work in ipairs(Task.inputs(session)) do
    if outlasts(work, leaving) and Run.isOpen(Records.get(work.run)) and (not oldest or isOlder(work, oldest)) then
      oldest = work
    end
  end
  return oldest
end

-- An open run that the session's task works for, if there is one.
function Task.survivingRun(session)
  if not session.lead then return nil end
  if Run.isOpen(Task.run(session)) then return Task.run(session) end
  local survivor = oldestOpenInput(session)
  return survivor and Records.get(survivor.run)
end

-- Takes one input out of the task. Gives false, and changes nothing, if nothing would be left to work for.
function Task.leave(session, work)
  if session.lead == work.id then
    local successor = oldestOpenInput(session, work)
    if not successor then return false end
    follow(session, successor)
  end
  call('ZREM', keyOf(session, ':inputs'), work.id)
  work.place = nil
  return true
end

-- Takes the transcript's last entries back, until the next turn: there is no room for them in this one.
function Task.holdBack(session, count)
  callWithAll('LPUSH', keyOf(session, ':later'), call('RPOP', keyOf(session, ':log'), count))
  add(session, 'length', -count)
  session.later = 1
end

-- Gives back the first `most` of them, or all.
function Task.restoreHeldBack(session, most)
  if not session.later then return end
  local count = call('LLEN', keyOf(session, ':later'))
  Session.append(session, call('LPOP', keyOf(session, ':later'), most or count))
  if count <= (most or count) then session.later = nil end
end

local function stopOwnWork(session)
  if not session.owns then return end
  local stopped = failure('cancelled', 'cancelled', 'The task that started it has ended.')
  for _, id in ipairs(call('SMEMBERS', keyOf(session, ':owns'))) do
    local work = Records.get(id)
    if work then
      work.reply = nil
      Work.abandon(work, stopped)
    end
  end
end

-- Clears the task away, and leaves a transcript that any provider accepts. Gives the inputs that it had.
function Task.close(session)
  Session.revoke(session)
  Calls.cancel(session)
  stopOwnWork(session)
  Task.restoreHeldBack(session)
  local inputs = Task.inputs(session)
  call('DEL', keyOf(session, ':inputs'))
  for _, work in ipairs(inputs) do work.place = nil end
  session.complete = session.length
  session.lead, session.catalog, session.opened, session.again, session.charged = nil, nil, nil, nil, nil
  session.attempt, session.deaths, session.ending, session.nudged, session.answer = nil, nil, nil, nil, nil
  return inputs
end

-- Ends the task now. Every input gets the outcome.
function Task.finish(session, outcome)
  for _, work in ipairs(Task.close(session)) do
    local run = Records.get(work.run)
    if run.session == session.id then Run.conclude(run, outcome) end
    Work.settle(work, outcome)
  end
  if not session.lasting and session.unread then Session.remove(session) end
end

-- Ends the task with this answer, unless there is more to wait for or to read.
function Task.answer(session, outcome)
  if session.later then
    session.again = 1
  elseif session.owns or Mailbox.hasInput(session) then
    session.answer = cjson.encode(outcome)
  else
    Task.finish(session, outcome)
  end
end
