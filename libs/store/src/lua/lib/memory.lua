-- A team's memory is a hash of JSON strings. The tenant's set `:memories` lists these hashes.

-- Gives the result as JSON.
local function useMemory(tenant, scope, action, key, value)
  local memories = tenantKey(tenant) .. ':memories'
  local memory = tenantKey(tenant) .. ':memory:' .. scope
  if action == 'list' then
    local keys = call('HKEYS', memory)
    table.sort(keys)
    return '{"status":"completed","keys":' .. jsonArray(keys) .. '}'
  end
  if action == 'write' then
    call('HSET', memory, key, value)
    call('SADD', memories, memory)
    return '{"status":"completed","key":' .. key .. '}'
  end
  value = call('HGET', memory, key)
  if not value then
    return refusalJson(failure('failed', 'not_found', 'Nothing is stored under that key. `list` shows the keys.'))
  end
  if action == 'read' then return '{"status":"completed","key":' .. key .. ',"value":' .. value .. '}' end
  call('HDEL', memory, key)
  if call('EXISTS', memory) == 0 then call('SREM', memories, memory) end
  return '{"status":"completed","key":' .. key .. '}'
end
