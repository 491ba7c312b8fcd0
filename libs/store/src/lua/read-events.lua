#!lua flags=allow-oom
-- Reads a run's stored events. With `listen`, workers also send the run's live events from now on.
-- Input: {run, after, upTo, listen}. Result: {run, events, more}, or null if there is no such run.
-- @include lib/run-json

local PAGE_EVENTS, PAGE_BYTES, STEP = 2000, 4 * 1024 * 1024, 50

local run = Records.get(args.run)
if not run then return reply() end
if args.listen and not run.live and not run.endedAt then
  call('HSET', SHARD .. run.id, 'live', 1)
  call('PUBLISH', 'baton:control', 'live ' .. run.id)
end

local events, bytes, more = {}, 0, true
while more and #events < PAGE_EVENTS and bytes < PAGE_BYTES do
  local first = args.after + #events
  local some = call('LRANGE', keyOf(run, ':events'), first, math.min(first + STEP, args.upTo or math.huge) - 1)
  for _, event in ipairs(some) do events[#events + 1], bytes = event, bytes + #event end
  more = #some == STEP
end
return reply('{"run":' .. runJson(run) .. ',"events":' .. jsonArray(events) .. ',"more":' .. tostring(more) .. '}')
