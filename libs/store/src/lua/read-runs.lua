#!lua flags=no-writes
-- Input: {ids}. Result: each run, or null where there is none.
-- @include lib/run-json

local runs = {}
for i, id in ipairs(args.ids) do
  local run = Records.get(id)
  runs[i] = run and runJson(run) or 'null'
end
return reply(jsonArray(runs))
