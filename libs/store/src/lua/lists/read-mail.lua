#!lua flags=no-writes
-- A session's waiting mail and its history, as one list in order of arrival.
-- Input: {session, after, count, bytes, status, user}; with `user`, only the mail of that user's runs.
-- Result: {mails, reached}, where `reached` is null at the end of the list.
-- @include lib/records
-- @include lib/json
local Mailbox = {}
-- @include lib/mailbox

local EFFORT = 2000

local function waitingJson(id)
  local work = Records.get(id)
  return work.mail and (args.user or work.user) == work.user and Mailbox.mailJson(work, 'waiting')
end

local function pastJson(mail)
  local run, status = string.match(mail, '^{"id":"[^"]*","run":"([^"]*)","status":"(%a+)"')
  if args.user and call('HGET', SHARD .. run, 'user') ~= args.user then return nil end
  return (args.status or status) == status and mail
end

local sources = {}
local function advance(source, after)
  local member, order = unpack(call('ZRANGE', source.key, '(' .. after, '+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES'))
  source.member, source.order = member, tonumber(order)
end

local function open(suffix, jsonOf)
  sources[#sources + 1] = { key = SHARD .. args.session .. suffix, jsonOf = jsonOf }
  advance(sources[#sources], args.after)
end

local function earliest()
  local first
  for _, source in ipairs(sources) do
    if source.order and (not first or source.order < first.order) then first = source end
  end
  return first
end

if args.status ~= 'waiting' then open(':mail', pastJson) end
if (args.status or 'waiting') == 'waiting' then
  open(':inbox', waitingJson)
  open(':queue', waitingJson)
end

local mails, bytes, reached = {}, 0, args.after
for _ = 1, args.count + EFFORT do
  local source = earliest()
  if not source or #mails == args.count or bytes >= args.bytes then break end
  local mail = source.jsonOf(source.member)
  if mail then mails[#mails + 1] = mail end
  bytes, reached = bytes + #(mail or source.member), source.order
  advance(source, reached)
end
return reply('{"mails":' .. jsonArray(mails) .. ',"reached":' .. (earliest() and reached or 'null') .. '}')
