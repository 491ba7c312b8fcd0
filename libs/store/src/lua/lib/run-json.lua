-- A run as run-view.ts reads it.
-- @include lib/records
-- @include lib/json

local function runJson(run)
  local requests = {}
  if run.requests then
    for i, id in ipairs(call('ZRANGE', keyOf(run, ':requests'), 0, -1)) do requests[i] = Records.get(id).request end
  end
  return '{"id":"' .. run.id .. '","spec":' .. run.spec .. ',"session":"' .. run.session
    .. '","status":' .. idJson(run.status) .. ',"fingerprint":' .. idJson(run.fingerprint)
    .. ',"output":' .. (run.output or 'null') .. ',"error":' .. (run.error or 'null')
    .. ',"usage":' .. usageJson(run) .. ',"requests":' .. jsonArray(requests)
    .. ',"createdAt":' .. run.createdAt .. ',"progressAt":' .. (run.endedAt or run.progressAt)
    .. ',"endedAt":' .. (run.endedAt or 'null') .. '}'
end
