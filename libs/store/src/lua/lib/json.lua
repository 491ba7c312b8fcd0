-- JSON is put together from pieces that already are JSON. Nothing here parses it.

local function usageJson(record)
  return '{"turns":' .. (record.turns or 0)
    .. ',"inputTokens":' .. (record.inputTokens or 0)
    .. ',"outputTokens":' .. (record.outputTokens or 0) .. '}'
end

local function idJson(id)
  return id and '"' .. id .. '"' or 'null'
end

-- An object with the members of `object`, which has some, after `members`.
local function prepend(members, object)
  return '{' .. members .. ',' .. string.sub(object, 2)
end

local function failure(status, code, message)
  return { status = status, error = '{"code":"' .. code .. '","message":' .. cjson.encode(message) .. '}' }
end

local function refusalJson(outcome)
  return '{"status":"failed","error":' .. outcome.error .. '}'
end
