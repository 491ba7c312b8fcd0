#!lua flags=allow-oom
-- Stops a run and all its work. A run that has ended stays as it is.
-- Input: {run, outcome}. Result: the run, or null if there is none.
-- Events: tool.returned, work.ended, request.closed, run.ended.
-- @include lib/engine
-- @include lib/run-json

local run = Records.get(args.run)
if not run then return reply() end
Run.stop(run, args.outcome)
Run.review(run)
return respond(runJson(run))
