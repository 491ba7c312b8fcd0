-- What every script starts with.
-- KEYS[1] is the shard's `due` set, ARGV[1] the script's arguments as JSON, ARGV[2] the retention times.
-- A script answers with the JSON text `[value]`, or `[value, owed jobs]`.

local call = redis.call
local DUE = KEYS[1]
local SHARD = string.sub(DUE, 1, -4)
local args = cjson.decode(ARGV[1])

local clock = call('TIME')
local NOW = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- A whole number as text. Lua and Redis would both format it as a float, which is several times slower.
local format = string.format
local function digits(number)
  return format('%d', number)
end

local function reply(json)
  return '[' .. (json or 'null') .. ']'
end

local function jsonArray(items)
  return '[' .. table.concat(items, ',') .. ']'
end

-- Sends a command with any number of further arguments. One `unpack` takes only a few thousand.
local function callWithAll(command, key, values)
  for first = 1, #values, 1000 do
    call(command, key, unpack(values, first, math.min(first + 999, #values)))
  end
end

local function tenantKey(escapedTenant)
  return SHARD .. 't:' .. escapedTenant
end
