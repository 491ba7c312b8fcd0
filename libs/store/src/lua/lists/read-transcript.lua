#!lua flags=no-writes
-- Input: {session, start, count, bytes}. Result: {entries, lead, more}.
-- The first `lead` entries come before `start`: a tool's result needs the call that it answers.
-- @include lib/base

local log = SHARD .. args.session .. ':log'
local length = call('LLEN', log)

local function entryAt(index)
  return call('LINDEX', log, index)
end

local function isResult(entry)
  return string.sub(entry, 1, 8) == '{"tool":'
end

local entries, first = {}, args.start
while first > 0 and first < length and isResult(entryAt(first)) do first = first - 1 end
for index = first, args.start - 1 do
  entries[#entries + 1] = index == first and entryAt(index) or '{"tool":""}'
end

local index, bytes = args.start, 0
while index < math.min(length, args.start + args.count) and bytes < args.bytes do
  entries[#entries + 1] = entryAt(index)
  index, bytes = index + 1, bytes + #entries[#entries]
end
return reply('{"entries":' .. jsonArray(entries) .. ',"lead":' .. args.start - first
  .. ',"more":' .. tostring(index < length) .. '}')
