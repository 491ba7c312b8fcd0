#!lua flags=no-writes
-- What a run's open work has used, and what it waits for.
-- Input: {run}. Result: [{id, usage, place, state, calls, from, request, routing}]
-- @include lib/records
-- @include lib/json

local described = {}
for i, id in ipairs(call('SMEMBERS', SHARD .. args.run .. ':open')) do
  local work = Records.get(id)
  local session = Records.get(work.session) or {}
  described[i] = '{"id":"' .. id .. '","usage":' .. usageJson(work)
    .. ',"session":' .. idJson(work.session) .. ',"from":' .. idJson(work.from)
    .. ',"isRead":' .. tostring(work.place == 'inputs') .. ',"isRequest":' .. tostring(work.request ~= nil)
    .. ',"state":' .. idJson(session.state) .. ',"queue":' .. idJson(session.queue)
    .. ',"hasTask":' .. tostring(session.lead ~= nil) .. ',"openCalls":' .. (session.pending or 0)
    .. ',"attempt":' .. (session.attempt or '{}') .. '}'
end
return reply(jsonArray(described))
