#!lua flags=allow-oom
-- Withdraws an unread mail. Its sender gets the outcome; a client's run ends with it.
-- Input: {session, mail, outcome, user}; with `user`, only that user's mail. Result: whether it was waiting.
-- Events: work.ended, run.ended.
-- @include lib/engine

local work = Records.get(args.mail)
local isWaiting = work and work.mail and work.session == args.session and work.place ~= 'inputs'
if not isWaiting or args.user and work.user ~= args.user then return reply('false') end
Work.abandon(work, args.outcome)
return respond('true')
