-- The steps of a commit that start, pass on and stop work.

local HandOffs = {}

-- {work, session, receipt}. Without a session the work is refused with `outcome`, but still shows in the tree.
function HandOffs.start(sender, step)
  local work = Work.start(step.work, sender)
  if not step.session then
    Work.show(work, { id = sender.id, agent = work.target })
    return Work.settle(work, step.outcome)
  end
  local session = Session.obtain(step.session)
  Work.show(work, session)
  Mailbox.handOver(session, work)
  if step.receipt then Calls.resolve(sender, step.call, step.receipt) end
end

-- {session, mails}. One turn's mails wait with one courier, which the mail router looks at.
function HandOffs.post(sender, step)
  local courier = Session.obtain(step.session)
  for i, mail in ipairs(step.mails) do
    mail.order = i
    Task.join(courier, Work.start(mail, sender))
  end
  courier.again = 1
  Session.touch(courier)
end

local function refuse(work, outcome)
  outcome.result = refusalJson(outcome)
  Work.settle(work, outcome)
end

local function recipientOf(step)
  if step.fork and not Records.get(step.fork) then return nil end
  return step.session and Session.obtain(step.session) or Records.get(step.recipient)
end

-- {work, outcome} refuses a mail. {work, session or recipient, to, place, receipt, reply, limit} delivers it.
function HandOffs.forward(courier, step)
  local work = Records.get(step.work)
  if not work or work.session ~= courier.id then return end
  if not Task.leave(courier, work) then Task.close(courier) end
  if step.outcome then return refuse(work, step.outcome) end

  local recipient = recipientOf(step)
  if not recipient then return refuse(work, step.gone) end
  if Mailbox.isFull(recipient, step.limit) then return refuse(work, step.full) end
  work.target = step.to
  Work.show(work, recipient)
  Mailbox.put(recipient, work, step.place)
  Events.add(Records.get(work.run), 'mail.sent', { id = work.from, agent = step.sender },
    idJson(work.id) .. ',' .. step.to .. ',' .. work.text .. ',' .. work.mail)
  if step.receipt then Work.detach(work, step.receipt, step.reply) end
end

local function stopWorker(work, sender, outcome)
  local worker = Records.get(work.session)
  -- What the caller has sent, or the stopped task has asked for, would only start it again.
  for _, unread in ipairs(Mailbox.unread(worker)) do
    if unread.from == sender.id or unread.kind == 'result' then Work.abandon(unread, outcome) end
  end
  if Records.exists(work) then Task.finish(worker, outcome) end
end

-- {work, outcome, call, done, unknown}. Stops work that this session started.
function HandOffs.cancel(sender, step)
  local work = Records.get(step.work)
  local isOwn = work and work.from == sender.id and not work.request
  if isOwn and work.owned and not work.mail then
    stopWorker(work, sender, step.outcome)
  elseif isOwn then
    Work.abandon(work, step.outcome)
  end
  if step.call then Calls.resolve(sender, step.call, isOwn and step.done or step.unknown) end
end
