-- The tool calls of the current turn, in the hash `:calls` by their position. A value is a letter, then JSON:
--   t  to be run      s  started      w  waits for other work     then its id and name
--   d  done                                                       then the result
-- When the last is done, the results move to the transcript in call order.

local function callsKey(session)
  return keyOf(session, ':calls')
end

local function flush(session)
  local entries = {}
  for i, value in ipairs(Calls.values(session)) do entries[i] = '{"tool":' .. string.sub(value, 2) .. '}' end
  Session.append(session, entries)
  call('DEL', callsKey(session))
  session.calls, session.nudged, session.deaths = nil, nil, nil
  session.complete, session.again = session.length, 1
end

function Calls.values(session)
  local fields, values = call('HGETALL', callsKey(session)), {}
  for i = 1, #fields, 2 do values[fields[i] + 1] = fields[i + 1] end
  return values
end

-- One letter for each call.
function Calls.states(session)
  if not session.pending then return '' end
  local letters = {}
  for i, value in ipairs(Calls.values(session)) do letters[i] = string.sub(value, 1, 1) end
  return table.concat(letters)
end

-- Each of `calls` is `{state, head, arguments}`.
function Calls.open(session, calls)
  local fields, run = {}, Task.run(session)
  for i, toolCall in ipairs(calls) do
    fields[2 * i - 1], fields[2 * i] = i - 1, toolCall.state .. toolCall.head
    Events.add(run, 'tool.called', session, toolCall.head .. ',' .. toolCall.arguments)
  end
  callWithAll('HSET', callsKey(session), fields)
  session.calls, session.pending = #calls, #calls
end

function Calls.mark(session, position, state)
  call('HSET', callsKey(session), position, state .. string.sub(call('HGET', callsKey(session), position), 2))
end

-- Records a call's result. The first one counts.
function Calls.resolve(session, position, result)
  local value = call('HGET', callsKey(session), position)
  if not value or string.sub(value, 1, 1) == 'd' then return end
  call('HSET', callsKey(session), position, 'd' .. result)
  Events.add(Task.run(session), 'tool.returned', session, string.sub(value, 2) .. ',' .. result)
  add(session, 'pending', -1)
  if session.pending then return end
  flush(session)
  Session.touch(session)
  local ending = session.ending
  if ending then Task.finish(session, cjson.decode(ending)) end
end

-- Asks for a holder to look at the calls again, because one of them may now run.
function Calls.nudge(session)
  if not session.pending then return end
  session.nudged = 1
  Session.touch(session)
end

function Calls.cancel(session)
  if not session.pending then return end
  session.ending = nil
  local cancelled = refusalJson(failure('failed', 'cancelled', 'The task was stopped before this call returned.'))
  for position = 0, session.calls - 1 do Calls.resolve(session, position, cancelled) end
end
