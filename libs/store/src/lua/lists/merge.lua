-- Reads several sorted sets as one list: highest score first, and within a score in falling order of ids.
-- A position is `{score, id}`. It needs no entry there, so it stays good while entries come and go.
-- @include lib/base

-- Lua's own `<` follows the server's locale, and Redis orders by bytes.
local function bytesBelow(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then return x < y end
  end
  return #a < #b
end

local function precedes(a, b)
  if a.score ~= b.score then return a.score > b.score end
  return bytesBelow(b.id, a.id)
end

-- Bisects, since any number of entries may share a score.
local function rankAfter(key, position)
  local score = string.format('%d', position.score)
  local low, high = call('ZCOUNT', key, '(' .. score, '+inf'), call('ZCOUNT', key, score, '+inf')
  while low < high do
    local middle = math.floor((low + high) / 2)
    if bytesBelow(call('ZRANGE', key, middle, middle, 'REV')[1], position.id) then high = middle else low = middle + 1 end
  end
  return low
end

-- A stream is a function that gives its next position, and then nil.
local function streamOf(key, after)
  local rank, chunk, at, size = after and rankAfter(key, after) or 0, {}, 1, 2
  return function()
    if not chunk[at] then
      chunk, at = call('ZRANGE', key, rank, rank + size - 1, 'REV', 'WITHSCORES'), 1
      rank, size = rank + size, math.min(size * 4, 256)
    end
    at = at + 2
    return chunk[at - 2] and { id = chunk[at - 2], score = tonumber(chunk[at - 1]) }
  end
end

local function positionJson(position)
  return '{"score":' .. string.format('%d', position.score) .. ',"id":"' .. position.id .. '"}'
end

-- Gives `{found, reached}` as JSON: up to `count` positions that pass `accept`, out of at most `effort`.
-- `reached` is the last one that was looked at, or null if the list has ended.
local function mergeJson(streams, count, effort, accept)
  local heads, found, reached = {}, {}, nil
  for _, stream in ipairs(streams) do
    local position = stream()
    if position then heads[#heads + 1] = { position = position, stream = stream } end
  end
  while #heads > 0 and #found < count and effort > 0 do
    local first = 1
    for i = 2, #heads do
      if precedes(heads[i].position, heads[first].position) then first = i end
    end
    local head = heads[first]
    reached, effort = head.position, effort - 1
    if not accept or accept(reached.id) then found[#found + 1] = positionJson(reached) end
    head.position = head.stream()
    if not head.position then table.remove(heads, first) end
  end
  return '{"found":' .. jsonArray(found) .. ',"reached":' .. (#heads > 0 and positionJson(reached) or 'null') .. '}'
end
