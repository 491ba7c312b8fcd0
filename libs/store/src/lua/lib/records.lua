-- Hashes as Lua tables. Each is read once, changed by plain assignment, and written once, by Records.save.
-- A field that was read is a string, so compare numbers only after `tonumber`.
-- @include lib/base

local Records = {}
do
  local byKey, keys, asRead = {}, {}, {}

  -- Gives nil if there is no such hash, or if this script has removed it.
  function Records.at(key, id)
    local record = byKey[key]
    if record == nil then
      local fields = call('HGETALL', key)
      record = #fields > 0 and { id = id }
      if record then
        for i = 1, #fields, 2 do record[fields[i]] = fields[i + 1] end
        asRead[key] = fields
        keys[#keys + 1] = key
      end
      byKey[key] = record
    end
    return record or nil
  end

  -- A run, session, piece of work or key.
  function Records.get(id)
    return id and Records.at(SHARD .. id, id)
  end

  function Records.create(record)
    local key = SHARD .. record.id
    byKey[key] = record
    keys[#keys + 1] = key
    return record
  end

  function Records.exists(record)
    return byKey[SHARD .. record.id] == record
  end

  function Records.remove(record)
    local key = SHARD .. record.id
    if asRead[key] then call('DEL', key) end
    byKey[key], asRead[key] = false, nil
  end

  -- Takes out what is as it was read, so that only the changes are left.
  local function save(key, record, before)
    local changed, cleared, count = {}, nil, 0
    for i = 1, #before, 2 do
      local value = record[before[i]]
      if value == before[i + 1] then
        record[before[i]] = nil
      elseif value == nil then
        cleared = cleared or {}
        cleared[#cleared + 1] = before[i]
      end
    end
    record.id = nil
    for field, value in next, record do
      changed[count + 1], changed[count + 2], count = field, type(value) == 'number' and digits(value) or value, count + 2
    end
    if count > 0 then call('HSET', key, unpack(changed)) end
    if cleared then call('HDEL', key, unpack(cleared)) end
  end

  -- No record can be used after this.
  function Records.save()
    local nothing = {}
    for _, key in ipairs(keys) do
      local record = byKey[key]
      byKey[key] = false
      if record then save(key, record, asRead[key] or nothing) end
    end
  end
end

-- The key of a list, set or hash that belongs to a record.
local function keyOf(record, suffix)
  return SHARD .. record.id .. suffix
end

local function tenantOf(record)
  return Records.at(tenantKey(record.tenant), record.tenant)
end

-- Counters that are zero are not stored.
local function add(record, field, amount)
  local sum = (record[field] or 0) + amount
  record[field] = sum ~= 0 and sum or nil
end
