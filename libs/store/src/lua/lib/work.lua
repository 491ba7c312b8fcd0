-- Work is an input that is owed an outcome: a client's message, a prompt, a mail, a request, or a Result still to be read.
-- Every hand-off starts one. `reply` says where its Result goes:
--   run      it is the run's outcome            call     it is the result of the tool call `call` in the session `from`
--   notice   to the mailbox of `from`           failure  the same, unless it is completed
-- Work that is `owned` keeps the task of `from` open, and stops with it.

function Work.open(work, run)
  work.run, work.user, work.startedAt = run.id, run.user, NOW
  Records.create(work)
  call('SADD', keyOf(run, ':open'), work.id)
  if work.deadlineMs then schedule('deadline', work.id, NOW + work.deadlineMs) end
  return work
end

-- Opens work on behalf of a session's task.
function Work.start(work, sender)
  local run = Task.run(sender)
  work.from, work.parent, work.owned = sender.id, sender.lead, 1
  if sender.catalog ~= run.catalog and not work.mail then work.catalog = sender.catalog end
  call('SADD', keyOf(sender, ':owns'), work.id)
  add(sender, 'owns', 1)
  return Work.open(work, run)
end

function Work.disown(work)
  local owner = work.owned and Records.get(work.from)
  work.owned = nil
  if not owner then return end
  call('SREM', keyOf(owner, ':owns'), work.id)
  add(owner, 'owns', -1)
end

-- Adds the work to the run's tree, once it is known which session does it.
function Work.show(work, session)
  if work.agent then return end
  work.session, work.agent = session.id, session.agent
  work.target = work.target or session.agent
  local isPrompt = work.kind == 'input' or not work.mail and work.kind ~= 'result'
  Events.add(Records.get(work.run), 'work.started', session, '"' .. work.id .. '",' .. idJson(work.parent) .. ',"'
    .. work.kind .. '",' .. work.target .. ',' .. (isPrompt and work.text or 'null') .. (work.about and ',' .. work.about or ''))
  work.about = nil
end

function Work.clearDeadline(work)
  if work.deadlineMs then unschedule('deadline', work.id) end
  work.deadlineMs, work.late = nil, nil
end

-- Lets the caller go on with a receipt. The Result comes later, as `reply` says.
function Work.detach(work, receipt, replyAs)
  local sender, position = Records.get(work.from), work.call
  work.reply, work.call = replyAs, nil
  Work.clearDeadline(work)
  Work.disown(work)
  Calls.resolve(sender, position, receipt)
end

local function resultJson(work, outcome)
  return '{"status":"' .. outcome.status .. '","target":' .. work.target
    .. (outcome.output and ',"output":' .. outcome.output or '')
    .. (outcome.error and ',"error":' .. outcome.error or '')
    .. (outcome.report and ',' .. string.sub(outcome.report, 2, -2) or '')
    .. ',"usage":' .. usageJson(work) .. ',"durationMs":' .. NOW - work.startedAt .. '}'
end

local function endValues(work, outcome)
  return '"' .. work.id .. '","' .. outcome.status .. '",' .. work.target .. ',' .. (outcome.output or outcome.error) .. ','
    .. (work.turns or 0) .. ',' .. (work.inputTokens or 0) .. ',' .. (work.outputTokens or 0) .. ','
    .. digits(NOW - work.startedAt) .. (outcome.report and ',' .. outcome.report or '')
end

-- A Result keeps its run open until it is read. If that run has stopped, only a task that goes on hears of it.
local function notify(sender, work, result)
  local run = Records.get(work.run)
  if not Run.isOpen(run) then run = Task.survivingRun(sender) end
  if not run or run.user ~= work.user then return end
  local notice = Work.open({
    id = work.id .. '~',
    kind = 'result',
    parent = run.id == work.run and (work.agent and work.id or work.parent) or nil,
    text = prepend('"type":"result","id":"' .. work.id .. '"', result),
  }, run)
  Mailbox.put(sender, notice, 'inbox')
end

local function route(work, outcome)
  local sender = Records.get(work.from)
  if work.reply == 'run' then return Run.conclude(Records.get(work.run), outcome) end
  if not sender or not (sender.lasting or sender.lead) then return end
  if work.reply == 'call' then return Calls.resolve(sender, work.call, outcome.result or resultJson(work, outcome)) end
  if work.reply == 'notice' or outcome.status ~= 'completed' then notify(sender, work, resultJson(work, outcome)) end
end

-- Closes work that is in no mailbox or task, and routes its Result. `outcome.result` stands in for it in a tool call.
function Work.settle(work, outcome)
  local run = Records.get(work.run)
  call('SREM', keyOf(run, ':open'), work.id)
  Run.touch(run)
  Work.clearDeadline(work)
  Work.disown(work)
  Records.remove(work)
  if work.request then return Requests.close(work, outcome) end
  if work.agent then Events.add(run, 'work.ended', { id = work.session, agent = work.agent }, endValues(work, outcome)) end
  local flow = work.kind == 'step' and Records.get(work.parent)
  if flow then
    for _, field in ipairs({ 'turns', 'inputTokens', 'outputTokens' }) do add(flow, field, work[field] or 0) end
  end
  if work.reply then route(work, outcome) end
end

-- An unread Result outlives its run if the task that waits for it does.
local function bequeath(notice, session)
  local run = Records.get(notice.run)
  local heir = not Run.isOpen(run) and Task.survivingRun(session)
  if not heir or heir.user ~= notice.user then return false end
  call('SREM', keyOf(run, ':open'), notice.id)
  call('SADD', keyOf(heir, ':open'), notice.id)
  notice.run, notice.parent = heir.id, nil
  return true
end

-- Closes work wherever it is. A task that has no other open run stops with it.
function Work.abandon(work, outcome)
  local session = work.place and Records.get(work.session)
  if work.place == 'inputs' then
    if not Task.leave(session, work) then return Task.finish(session, outcome) end
  elseif work.place then
    if work.kind == 'result' and bequeath(work, session) then return end
    Mailbox.take(session, work, 'withdrawn')
  end
  Work.settle(work, outcome)
end
