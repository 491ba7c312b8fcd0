#!lua flags=allow-oom
-- Answers a question or approval. The first answer counts.
-- Input: {request, outcome}. Result: whether the request was open.
-- Events: request.closed, tool.returned.
-- @include lib/engine

local work = Records.get(args.request)
if not work or not work.request then return reply('false') end
Work.settle(work, args.outcome)
return respond('true')
