#!lua flags=allow-oom
-- Opens a run and puts its input into a mailbox. A run that exists already is given back as it is.
-- Input: {run, work, place, session or recipient, guard: {born, epoch, track, revision}, limits}
-- Result: {run} or {refused}. `stale` means that the caller decided on an old catalog or old permissions.
-- Events: run.started, work.started.
-- @include lib/engine
-- @include lib/budget
-- @include lib/run-json

local existing = Records.get(args.run.id)
if existing then return reply('{"run":' .. runJson(existing) .. '}') end

local tenant, guard = tenantOf(args.run), args.guard
local recipient = Records.get(args.recipient or args.session.record.id)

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

local function refusal()
  if isRedisFull() then return 'store_full' end
  if not tenant or tenant.deleting or tenant.born ~= guard.born then return 'stale' end
  if tonumber(tenant.epoch or 0) ~= guard.epoch then return 'stale' end
  if tonumber(tenant[guard.track] or 0) ~= guard.revision then return 'stale' end
  if args.run.key and call('EXISTS', SHARD .. args.run.key) == 0 then return 'stale' end
  if tenant.paused then return 'tenant_paused' end
  if Budget.isTenantSpent(tenant) then return 'tokens_per_day' end
  if call('ZCARD', tenantKey(tenant.id) .. ':runs:open') >= args.limits.openRuns then return 'too_many_runs' end
  if not recipient then return args.recipient and 'not_found' end
  if Mailbox.isFull(recipient, args.limits.unreadMails) then return 'mailbox_full' end
end

local refused = refusal()
if refused then return reply('{"refused":"' .. refused .. '"}') end

local run = Run.open(args.run)
local session = recipient or Session.obtain(args.session)
local work = Work.open(args.work, run)
Events.add(run, 'run.started', { id = run.session, agent = session.agent }, '0')
Work.show(work, session)
Mailbox.put(session, work, args.place)
return respond('{"run":' .. runJson(run) .. '}')
