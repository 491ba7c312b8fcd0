-- The mechanics of runs, sessions and work, for the scripts that change them. See docs/architecture.md.
-- An outcome is `{status, output, error, report}`, where all but `status` are JSON text.
-- @include lib/records
-- @include lib/json

-- These call each other, so they are declared together.
local Events, Run, Session, Mailbox, Task, Calls, Work, Requests = {}, {}, {}, {}, {}, {}, {}, {}

local RUN_KEEP_MS, SESSION_KEEP_MS = string.match(ARGV[2], '(%d+) (%d*)')
RUN_KEEP_MS, SESSION_KEEP_MS = tonumber(RUN_KEEP_MS), tonumber(SESSION_KEEP_MS)

-- A member of the `due` set is a duty and an id.
local function schedule(duty, id, at)
  call('ZADD', DUE, digits(at), duty .. ':' .. id)
end

local function unschedule(duty, id)
  call('ZREM', DUE, duty .. ':' .. id)
end

local function announce(channel, message)
  call('PUBLISH', 'baton:' .. channel, message)
end

-- Records to look at once more when the script has made its changes, each once, in order.
local function worklist()
  local records, waiting, taken = {}, {}, 0
  local function put(record)
    if waiting[record] then return end
    waiting[record] = true
    records[#records + 1] = record
  end
  local function take()
    local record = records[taken + 1]
    if record then taken, waiting[record] = taken + 1, nil end
    return record
  end
  return put, take
end

local takeRun, takeSession
Run.touch, takeRun = worklist()
Session.touch, takeSession = worklist()

-- @include lib/events
-- @include lib/run-index
-- @include lib/run
-- @include lib/session
-- @include lib/mailbox
-- @include lib/task
-- @include lib/calls
-- @include lib/work
-- @include lib/requests

local jobs = {}

-- Ends the runs that are over, and wakes the sessions that have something to do.
local function review()
  repeat
    for run in takeRun do Run.review(run) end
    local session = takeSession()
    jobs[#jobs + 1] = session and Session.review(session)
  until not session
end

-- Reviews, writes and answers.
local function respond(json)
  review()
  Events.save()
  Records.save()
  if #jobs == 0 then return reply(json) end
  return '[' .. (json or 'null') .. ',' .. jsonArray(jobs) .. ']'
end

-- For a script whose arguments are a list of requests. They are handled one after another, as if each had come alone,
-- but share their reads and writes of records. Gives a result for each, which is `{thrown}` for one that failed.
local function handleEach(handle)
  local results = {}
  for i, request in ipairs(args) do
    local isDone, result = pcall(handle, request)
    if not isDone then result = '{"thrown":' .. cjson.encode(type(result) == 'table' and result.err or result) .. '}' end
    results[i] = result or 'null'
    review()
  end
  return jsonArray(results)
end
