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
        local copy = {}
        for i = 1, #fields, 2 do
          record[fields[i]] = fields[i + 1]
          copy[fields[i]] = fields[i + 1]
        end
        asRead[key] = copy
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

  local function save(key, record, before)
    local changed, cleared = {}, {}
    for field, value in pairs(record) do
      if field ~= 'id' and before[field] ~= value then
        changed[#changed + 1] = field
        changed[#changed + 1] = value
      end
    end
    for field in pairs(before) do
      if record[field] == nil then cleared[#cleared + 1] = field end
    end
    if #changed > 0 then call('HSET', key, unpack(changed)) end
    if #cleared > 0 then call('HDEL', key, unpack(cleared)) end
  end

  function Records.save()
    local nothing = {}
    for _, key in ipairs(keys) do
      if byKey[key] then save(key, byKey[key], asRead[key] or nothing) end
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
