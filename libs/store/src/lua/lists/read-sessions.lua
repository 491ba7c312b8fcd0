#!lua flags=no-writes
-- Input: {ids}. Result: each session, or null where there is none or it is not listed.
-- @include lib/records
-- @include lib/json

local function sessionJson(session)
  local work = Records.get(session.lead)
  local run = work and Records.get(work.run)
  return '{"id":"' .. session.id .. '","tenant":"' .. session.tenant .. '","spec":' .. session.spec
    .. ',"state":"' .. session.state .. '","unread":' .. (session.unread or 0)
    .. ',"run":' .. idJson(run and run.id) .. ',"runUser":' .. idJson(run and run.user)
    .. ',"createdAt":' .. session.createdAt
    .. ',"activeAt":' .. (run and run.progressAt or session.activeAt or session.createdAt) .. '}'
end

local sessions = {}
for i, id in ipairs(args.ids) do
  local session = Records.get(id)
  sessions[i] = session and session.listed and sessionJson(session) or 'null'
end
return reply(jsonArray(sessions))
