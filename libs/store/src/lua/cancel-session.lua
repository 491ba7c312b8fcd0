#!lua flags=allow-oom
-- Stops every run that was sent to a session or has work in it, or deletes the session.
-- Input: {session, outcome, remove, user}; with `user`, only that user's runs. Result: the ids of the runs that it stopped.
-- Events: those of cancel-run.
-- @include lib/engine

local session = Records.get(args.session)
if not session then return reply('[]') end

local stopped = {}
local function stop(runId)
  local run = Records.get(runId)
  if not Run.isOpen(run) or args.user and run.user ~= args.user then return end
  Run.stop(run, args.outcome)
  stopped[#stopped + 1] = idJson(run.id)
end

for _, id in ipairs(call('SMEMBERS', keyOf(session, ':runs'))) do stop(id) end
if args.remove then
  -- A run that only mailed this session goes on, and hears that it is gone.
  Session.remove(session)
else
  for _, work in ipairs(Task.inputs(session)) do stop(work.run) end
  for _, work in ipairs(Mailbox.unread(session)) do stop(work.run) end
end
return respond(jsonArray(stopped))
