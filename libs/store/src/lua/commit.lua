#!lua flags=allow-oom
-- Applies what the holder of a session's lease has decided, and gives the lease back unless `hold` is set.
-- Input: {session, token, seq, epoch, hold, steps}. sessions/steps.ts makes the steps. `seq` counts the holder's commits.
-- Result: {status: lost}, {status: stale, epoch} if permissions have changed since, or {status: done, calls}.
-- Events: message, tool.*, work.*, mail.sent, request.opened, run.ended.
-- @include lib/engine
-- @include lib/budget
-- @include lib/hand-offs
-- @include lib/memory

local session = Records.get(args.session)
if not session or session.token ~= args.token then return reply('{"status":"lost"}') end

local function done()
  return '{"status":"done","calls":"' .. (args.hold and Calls.states(session) or '') .. '"}'
end

if args.seq <= tonumber(session.seq or 0) then return reply(done()) end
local epoch = args.epoch and tonumber(tenantOf(session).epoch or 0)
if epoch ~= args.epoch then return reply('{"status":"stale","epoch":' .. epoch .. '}') end

local Steps = HandOffs

function Steps.delta(_, step)
  local run = Task.run(session)
  if run.live then announce('run:' .. run.id, step.event) end
end

function Steps.spend(_, step)
  Budget.spend(session, step.line, step.tokens)
end

function Steps.say(_, step)
  Session.append(session, { step.entry })
  Events.add(Task.run(session), 'message', session, prepend('"work":"' .. session.lead .. '"', step.event))
  session.again = nil
  if step.calls then Calls.open(session, step.calls) else session.complete = session.length end
end

function Steps.note(_, step)
  session.memo, session.attempt = step.memo or session.memo, step.attempt or session.attempt
  session.from = step.from or session.from
end

function Steps.holdBack(_, step)
  Task.holdBack(session, step.count)
end

function Steps.remind(_, step)
  Session.append(session, { '{"user":' .. step.text .. '}' })
  Events.add(Task.run(session), 'message', session, promptJson(session.lead, step.text))
  session.again, session.complete = 1, session.length
end

function Steps.mark(_, step)
  Calls.mark(session, step.call, step.state)
end

function Steps.resolve(_, step)
  Calls.resolve(session, step.call, step.result)
end

function Steps.memory(_, step)
  Calls.resolve(session, step.call, useMemory(session.tenant, step.scope, step.action, step.key, step.value))
end

function Steps.request(_, step)
  Requests.open(step.work, session)
end

function Steps.answer(_, step)
  Task.answer(session, step.outcome)
end

function Steps.finish(_, step)
  if not step.afterCalls or not session.pending then return Task.finish(session, step.outcome) end
  session.ending = cjson.encode(step.outcome)
end

function Steps.sleep(_, step)
  Session.pause(session, 'sleeping', NOW + step.ms)
end

function Steps.rest()
  session.again, session.deaths = nil, nil
end

function Steps.handBack()
  Calls.nudge(session)
end

if args.hold then
  session.seq, session.nudged = args.seq, nil
else
  Session.release(session)
end
for _, step in ipairs(args.steps) do
  if not session.lead then break end
  Steps[step.type](session, step)
end
return respond(done())
