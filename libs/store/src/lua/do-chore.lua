#!lua flags=allow-oom
-- Does the next part of a chore without waiting for the rescuer.
-- Input: {chore, id}. Result: whether there is more to do.
-- @include lib/engine
-- @include lib/budget
-- @include lib/chores

return respond(doChore(args.chore, args.id) and 'true' or 'false')
