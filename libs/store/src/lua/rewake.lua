#!lua flags=allow-oom
-- Owes a new job to each session whose job has gone missing, unless it has moved on since.
-- Input: {jobs: [{session, wake}]}. Result: how many that was.
-- @include lib/engine

local count = 0
for _, job in ipairs(args.jobs) do
  local session = Records.get(job.session)
  if session and session.wake == job.wake then
    Session.release(session)
    count = count + 1
  end
end
return respond(count)
