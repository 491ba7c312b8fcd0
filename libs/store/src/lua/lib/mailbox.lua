-- Unread work waits in two sorted sets, in order of arrival: `:inbox` for the next turn, `:queue` for a task of its own.
-- `:mail` lists the latest mails that have left them.

local MAIL_HISTORY = 1000
local READ_BYTES_PER_TURN = 4 * 1024 * 1024
-- What does not fit is held back again, so restoring a whole flood at every turn would take quadratic time.
local RESTORED_PER_TURN = 200

function Mailbox.isFull(session, limit)
  return tonumber(session.unread or 0) >= limit
end

local function tally(session, work, amount)
  add(session, 'unread', amount)
  if work.place == 'inbox' then add(session, 'inbox:' .. work.user, amount) end
end

function Mailbox.put(session, work, place)
  add(session, 'arrivals', 1)
  work.session, work.place, work.order = session.id, place, session.arrivals
  tally(session, work, 1)
  call('ZADD', keyOf(session, ':' .. place), work.order, work.id)
  Session.touch(session)
end

function Mailbox.mailJson(work, status)
  return prepend('"id":"' .. work.id .. '","run":"' .. work.run .. '","status":"' .. status .. '","sentAt":'
    .. work.startedAt .. ',"message":' .. work.text, work.mail)
end

-- `status` is `read` or `withdrawn`.
function Mailbox.take(session, work, status)
  call('ZREM', keyOf(session, ':' .. work.place), work.id)
  tally(session, work, -1)
  work.place = nil
  if work.mail and session.listed then
    call('ZADD', keyOf(session, ':mail'), work.order, Mailbox.mailJson(work, status))
    call('ZREMRANGEBYRANK', keyOf(session, ':mail'), 0, -MAIL_HISTORY - 1)
  end
  Session.touch(session)
end

-- A task serves one user, which matters only in a shared team.
local function mayRead(session, id)
  return session.user or not session.lead or Records.get(id).user == Records.get(session.lead).user
end

-- Whether there is something that the session would read now.
function Mailbox.hasInput(session)
  if not session.unread or not session.lead then return session.unread ~= nil end
  return session['inbox:' .. Records.get(session.lead).user] ~= nil
end

-- The id of what a session without a task will read first.
function Mailbox.first(session)
  return call('ZRANGE', keyOf(session, ':inbox'), 0, 0)[1] or call('ZRANGE', keyOf(session, ':queue'), 0, 0)[1]
end

local function entryOf(work)
  if work.kind == 'result' then return '{"envelope":' .. work.text .. '}' end
  if work.kind == 'mail' or work.kind == 'ask' then
    local members = '"type":"mail","id":"' .. work.id .. '",' .. string.sub(work.mail, 2, -2)
    return '{"envelope":{' .. members .. ',"message":' .. work.text .. '}}'
  end
  return '{"user":' .. work.text .. '}'
end

local function read(session, work)
  local entry, run = entryOf(work), Records.get(work.run)
  Task.join(session, work)
  if work.kind == 'mail' or work.kind == 'ask' then
    Events.add(run, 'mail.read', session, idJson(work.id))
  elseif work.kind ~= 'result' and not session.automatic then
    Events.add(run, 'message', session, idJson(work.id) .. ',' .. work.text)
  end
  work.text = nil
  return entry
end

-- Moves what was held back, and then what has arrived, to the transcript.
function Mailbox.read(session)
  Task.restoreHeldBack(session, RESTORED_PER_TURN)
  if session.later or not Mailbox.hasInput(session) then return end
  local ids = call('ZRANGE', keyOf(session, ':inbox'), 0, -1)
  if #ids == 0 then ids = call('ZRANGE', keyOf(session, ':queue'), 0, 0) end
  local entries, bytes = {}, 0
  for _, id in ipairs(ids) do
    if bytes > READ_BYTES_PER_TURN then break end
    if mayRead(session, id) then
      Mailbox.take(session, Records.get(id), 'read')
      entries[#entries + 1] = read(session, Records.get(id))
      bytes = bytes + #entries[#entries]
    end
  end
  Session.append(session, entries)
  session.again, session.answer = 1, nil
end

-- Gives a new session its first input. It has nothing else to do, so that need not wait in its mailbox.
function Mailbox.handOver(session, work)
  session.arrivals, work.order, session.again = '1', '1', '1'
  Session.append(session, { read(session, work) })
  Session.touch(session)
end

function Mailbox.unread(session)
  local works = {}
  if not session.unread then return works end
  for _, place in ipairs({ ':inbox', ':queue' }) do
    for _, id in ipairs(call('ZRANGE', keyOf(session, place), 0, -1)) do works[#works + 1] = Records.get(id) end
  end
  return works
end

function Mailbox.abandon(session, outcome)
  for _, work in ipairs(Mailbox.unread(session)) do
    if Records.exists(work) then Work.abandon(work, outcome) end
  end
end
