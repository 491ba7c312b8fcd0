-- Jobs that may be too big for one script. Each call does a part, and gives true if there is more.
-- @include catalog/keys

local BATCH = 100
local Chores = {}

local function stopRuns(ids, message)
  for _, id in ipairs(ids) do
    local run = Records.get(id)
    Run.stop(run, failure('cancelled', 'cancelled', message))
    Run.review(run)
  end
  return #ids > 0
end

-- Cancels the open runs of a key that has been deleted.
function Chores.revoke(key)
  return stopRuns(call('SRANDMEMBER', SHARD .. key .. ':runs', BATCH), 'The key that started the run was deleted.')
end

-- Wakes the sessions of a tenant that is no longer paused.
function Chores.unpause(tenant)
  local ids = call('SRANDMEMBER', tenantKey(tenant) .. ':held', BATCH)
  if call('HEXISTS', tenantKey(tenant), 'paused') == 1 then return false end
  for _, id in ipairs(ids) do Session.release(Records.get(id)) end
  return #ids > 0
end

local function removeSome(index, remove)
  local ids = call('ZRANGE', index, 0, BATCH - 1)
  for _, id in ipairs(ids) do remove(Records.get(id)) end
  return #ids > 0
end

local function removeKey(key)
  call('ZREM', tenantKey(key.tenant) .. ':keys', key.id)
  unschedule('lapse', key.id)
  Records.remove(key)
end

-- Deletes a tenant that is marked as `deleting`, with all that it has.
function Chores.purge(tenant)
  local head = tenantKey(tenant)
  if call('HEXISTS', head, 'deleting') == 0 then return false end
  if stopRuns(call('ZRANGE', head .. ':runs:open', 0, BATCH - 1), 'The tenant was deleted.') then return true end
  for _, status in ipairs({ 'completed', 'failed', 'cancelled' }) do
    if removeSome(head .. ':runs:' .. status, Run.remove) then return true end
  end
  if removeSome(head .. ':sessions', Session.remove) or removeSome(head .. ':keys', removeKey) then return true end
  local memories = call('SPOP', head .. ':memories', BATCH)
  if #memories > 0 then return call('UNLINK', unpack(memories)) end
  for day = TODAY - USAGE_KEEP_DAYS, TODAY do call('UNLINK', head .. ':usage:' .. day) end
  for _, suffix in ipairs(CATALOG_SUFFIXES) do call('UNLINK', head .. suffix) end
  call('DEL', head)
  call('ZREM', SHARD .. 'tenants', tenant)
  return false
end

-- Does a part now, and leaves the rest to whoever comes next.
local function doChore(name, id)
  local more = Chores[name](id)
  if more then schedule(name, id, NOW) else unschedule(name, id) end
  return more
end
