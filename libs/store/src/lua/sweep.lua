#!lua flags=allow-oom
-- Does what is due in this shard: deadlines, leases that have run out, retries, expiry and chores.
-- Input: {graceMs, isFresh}; `isFresh` says that Redis has only just come back.
-- Result: {unclaimed, fired, nextInMs}. `unclaimed` are jobs that have been owed for a while, for the caller to look for.
-- `fired` counts what happened, by name.
-- Events: whatever a deadline or a stopped run causes.
-- @include lib/engine
-- @include lib/budget
-- @include lib/chores

local SWEEP_BATCH = 200
local JOB_RECHECK_MS = 8000
local UNWATCHED_MS = 1500

local unclaimed, fired = {}, {}
local function count(name)
  fired[name] = (fired[name] or 0) + 1
end

local Duties = {}

function Duties.turn(session, dueAt)
  if session.state == 'ready' then
    unclaimed[#unclaimed + 1] = '{"queue":"' .. session.queue .. '","session":"' .. session.id
      .. '","wake":"' .. session.wake .. '"}'
    return schedule('turn', session.id, NOW + JOB_RECHECK_MS)
  end
  if session.state == 'running' then
    -- No one could renew a lease while Redis was away or frozen, so the holder goes first.
    if args.isFresh or NOW - dueAt > UNWATCHED_MS then return schedule('turn', session.id, NOW + args.graceMs) end
    add(session, 'deaths', 1)
    Calls.nudge(session)
    count('lease')
  end
  Session.revoke(session)
end

function Duties.deadline(work)
  if work.kind == 'ask' then
    count('ask')
    return Work.detach(work, work.late, 'notice')
  end
  count('timeout')
  Work.abandon(work, { status = 'timeout', error = work.late })
end

function Duties.budget(run)
  if Run.isOpen(run) then Run.exceedBudget(run, 'its budget of ' .. run.maxMs / 1000 .. ' seconds') end
end

-- Retention is looked at again here, since it may have been raised.
function Duties.expire(run)
  if run.endedAt + RUN_KEEP_MS > NOW then return schedule('expire', run.id, run.endedAt + RUN_KEEP_MS) end
  Run.remove(run)
end

function Duties.idle(session)
  if session.state ~= 'idle' then return end
  if not SESSION_KEEP_MS or session.activeAt + SESSION_KEEP_MS > NOW then return Session.scheduleExpiry(session) end
  -- A run that was sent here still needs it.
  if call('EXISTS', keyOf(session, ':runs')) == 1 then return schedule('idle', session.id, NOW + SESSION_KEEP_MS) end
  Session.remove(session)
end

-- An expired key is kept while it has open runs, so that deleting it can still cancel them.
function Duties.lapse(key)
  if call('EXISTS', keyOf(key, ':runs')) == 1 then return schedule('lapse', key.id, NOW + 3600000) end
  removeKey(key)
end

for _, member in ipairs(call('ZRANGE', DUE, '-inf', NOW, 'BYSCORE', 'LIMIT', 0, SWEEP_BATCH)) do
  local duty, id = string.match(member, '^(%a+):(.*)$')
  -- An earlier duty of this sweep may have made this one needless.
  local dueAt = tonumber(call('ZSCORE', DUE, member))
  if dueAt and dueAt <= NOW then
    call('ZREM', DUE, member)
    if Chores[duty] then
      doChore(duty, id)
    elseif duty == 'resume' then
      call('HDEL', SHARD .. 'pauses', id)
    elseif Records.get(id) then
      Duties[duty](Records.get(id), dueAt)
    end
  end
end

local nextAt = call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2]
return respond('{"unclaimed":' .. jsonArray(unclaimed) .. ',"fired":' .. cjson.encode(fired)
  .. ',"nextInMs":' .. (nextAt and math.max(0, nextAt - NOW) or 'null') .. '}')
