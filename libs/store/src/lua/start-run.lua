#!lua flags=allow-oom
-- Opens a run and puts its input into a mailbox. A run that exists already is given back as it is.
-- Input: a list of {run, work, place, session or recipient, guard: {born, epoch, track, revision}, limits}
-- Result: for each, {run} or {refused}. `stale` means that the caller decided on an old catalog or old permissions.
-- Events: run.started, work.started.
-- @include lib/engine
-- @include lib/budget
-- @include lib/run-json

local FULL = 0.9

-- The last tenth is left for the runs that are open.
local function isRedisFull()
  local info = call('INFO', 'memory')
  local function bytes(name)
    return tonumber(string.match(info, '%d+', string.find(info, '\n' .. name .. ':', 1, true)))
  end
  local most = bytes('maxmemory')
  return most > 0 and bytes('used_memory') - bytes('mem_not_counted_for_evict') >= most * FULL
end

local isFull = isRedisFull()

local function refusal(request, recipient)
  local tenant, guard, key = tenantOf(request.run), request.guard, request.run.key
  if isFull then return 'store_full' end
  if not tenant or tenant.deleting or tenant.born ~= guard.born then return 'stale' end
  if tonumber(tenant.epoch or 0) ~= guard.epoch then return 'stale' end
  if tonumber(tenant[guard.track] or 0) ~= guard.revision then return 'stale' end
  if key and not Records.get(key) then return 'stale' end
  if tenant.paused then return 'tenant_paused' end
  if Budget.isTenantSpent(tenant) then return 'tokens_per_day' end
  if call('ZCARD', tenantKey(tenant.id) .. ':runs:open') >= request.limits.openRuns then return 'too_many_runs' end
  if not recipient then return request.recipient and 'not_found' end
  if Mailbox.isFull(recipient, request.limits.unreadMails) then return 'mailbox_full' end
end

local function start(request)
  local existing = Records.get(request.run.id)
  if existing then return '{"run":' .. runJson(existing) .. '}' end
  local recipient = Records.get(request.recipient or request.session.record.id)
  local refused = refusal(request, recipient)
  if refused then return '{"refused":"' .. refused .. '"}' end

  local run = Run.open(request.run)
  local session = recipient or Session.obtain(request.session)
  local work = Work.open(request.work, run)
  Events.add(run, 'run.started', { id = run.session, agent = session.agent })
  Work.show(work, session)
  Mailbox.put(session, work, request.place)
  return '{"run":' .. runJson(run) .. '}'
end

return respond(handleEach(start))
