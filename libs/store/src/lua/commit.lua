#!lua flags=allow-oom
-- Applies what the holder of a session's lease has decided, and gives the lease back unless `hold` is set.
-- Input: a list of {session, token, seq, epoch, hold, steps}. See sessions/steps.ts. `seq` counts the holder's commits.
-- Result: for each, {status: lost}, {status: stale, epoch} if permissions have changed, or {status: done, calls}.
-- Events: message, tool.*, work.*, mail.sent, request.opened, run.ended.
-- @include lib/engine
-- @include lib/budget
-- @include lib/hand-offs
-- @include lib/memory

local Steps = HandOffs

function Steps.delta(session, step)
  local run = Task.run(session)
  if run.live then announce('run:' .. run.id, step.event) end
end

function Steps.spend(session, step)
  Budget.spend(session, step.line, step.tokens)
end

function Steps.say(session, step)
  Session.append(session, { step.entry })
  Events.add(Task.run(session), 'message', session, idJson(session.lead) .. ',' .. step.event)
  session.again = nil
  if step.calls then Calls.open(session, step.calls) else session.complete = session.length end
end

function Steps.note(session, step)
  session.memo, session.attempt = step.memo or session.memo, step.attempt or session.attempt
  session.from = step.from or session.from
end

function Steps.holdBack(session, step)
  Task.holdBack(session, step.count)
end

function Steps.remind(session, step)
  Session.append(session, { '{"user":' .. step.text .. '}' })
  Events.add(Task.run(session), 'message', session, idJson(session.lead) .. ',' .. step.text)
  session.again, session.complete = 1, session.length
end

function Steps.mark(session, step)
  Calls.mark(session, step.call, step.state)
end

function Steps.resolve(session, step)
  Calls.resolve(session, step.call, step.result)
end

function Steps.memory(session, step)
  Calls.resolve(session, step.call, useMemory(session.tenant, step.scope, step.action, step.key, step.value))
end

function Steps.request(session, step)
  Requests.open(step.work, session)
end

function Steps.answer(session, step)
  Task.answer(session, step.outcome)
end

function Steps.finish(session, step)
  if not step.afterCalls or not session.pending then return Task.finish(session, step.outcome) end
  session.ending = cjson.encode(step.outcome)
end

function Steps.sleep(session, step)
  Session.pause(session, 'sleeping', NOW + step.ms)
end

function Steps.rest(session)
  session.again, session.deaths = nil, nil
end

function Steps.handBack(session)
  Calls.nudge(session)
end

local function apply(session, request)
  if request.hold then
    session.seq, session.nudged = request.seq, nil
  else
    Session.release(session)
  end
  for _, step in ipairs(request.steps) do
    if not session.lead then break end
    Steps[step.type](session, step)
  end
end

local function commit(request)
  local session = Records.get(request.session)
  if not session or session.token ~= request.token then return '{"status":"lost"}' end
  if request.seq > tonumber(session.seq or 0) then
    local epoch = request.epoch and tonumber(tenantOf(session).epoch or 0)
    if epoch ~= request.epoch then return '{"status":"stale","epoch":' .. epoch .. '}' end
    apply(session, request)
  end
  return '{"status":"done","calls":"' .. (request.hold and Calls.states(session) or '') .. '"}'
end

local results = handleEach(commit)
Budget.save()
return respond(results)
