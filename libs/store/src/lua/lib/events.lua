-- A run's events are a list, and an event's id is its place in it.
-- Each is `[type, milliseconds since the run began, session, agent, data]`; stored-events.ts reads them.

do
  local pending, runs = {}, {}

  -- `source` is the session that the event is about.
  function Events.add(run, type, source, data)
    if not run or run.endedAt then return end
    local events = pending[run]
    if not events then
      events = {}
      pending[run], runs[#runs + 1] = events, run
    end
    events[#events + 1] = '["' .. type .. '",' .. NOW - run.createdAt .. ',"' .. source.id .. '",'
      .. source.agent .. ',' .. data .. ']'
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
