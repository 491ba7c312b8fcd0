-- A run's events are a list, and an event's id is its place in it.
-- Each is `[type, milliseconds since the run began, session, agent, values...]`; stored-events.ts names the values.
-- The session is 0 if it is the run's own.

do
  local pending, runs = {}, {}

  -- `source` is the session that the event is about. `values` are JSON, with commas between them.
  function Events.add(run, type, source, values)
    if not run or run.endedAt then return end
    local events = pending[run]
    if not events then
      events = {}
      pending[run], runs[#runs + 1] = events, run
    end
    local session = source.id == run.session and '0' or idJson(source.id)
    events[#events + 1] = '["' .. type .. '",' .. digits(NOW - run.createdAt) .. ',' .. session .. ','
      .. source.agent .. (values and ',' or '') .. (values or '') .. ']'
    run.progressAt = NOW
  end

  function Events.save()
    for _, run in ipairs(runs) do
      if Records.exists(run) then
        callWithAll('RPUSH', keyOf(run, ':events'), pending[run])
        if run.live then announce('run:' .. run.id, call('LLEN', keyOf(run, ':events'))) end
      end
    end
  end
end
