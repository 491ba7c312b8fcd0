#!lua
-- Makes one change to a tenant's catalog, if nothing else has changed since it was decided.
-- In: head, born, debugRuns, sequence (that of the state it was decided on), id, and
--     drafts, permissions, applied: lists of [key, JSON], or [key] to delete
--     release: {number, record, publish: keys whose drafts it takes}, or current: a release to go back to
-- Out: whether the change is in place.
-- @include lib/base
-- @include catalog/keys

-- A debug run reads its drafts a moment before it is listed as open.
local REVISIONS_ALWAYS_KEPT = 32

local head = args.head
local born, sequence, lastId, current = unpack(call('HMGET', head, 'born', 'catalogSequence', 'catalogEdit', 'release'))
if born ~= args.born then return reply('false') end
if lastId == args.id then return reply('true') end
if tonumber(sequence or 0) ~= args.sequence then return reply('false') end

local function write(name, changes)
  local key = catalogKey(head, name)
  for _, change in ipairs(changes) do
    if change[2] then call('HSET', key, change[1], change[2]) else call('HDEL', key, change[1]) end
  end
end

local drafts = catalogKey(head, 'drafts')
if #args.drafts > 0 then
  local revision = call('HINCRBY', head, 'draft', 1)
  local undo = catalogKey(head, 'undo')
  for index, change in ipairs(args.drafts) do
    call('XADD', undo, revision .. '-' .. index, change[1], call('HGET', drafts, change[1]) or '')
    call('ZADD', catalogKey(head, 'touched'), revision, change[1])
  end
  write('drafts', args.drafts)
  if revision > REVISIONS_ALWAYS_KEPT and call('EXISTS', args.debugRuns) == 0 then
    call('XTRIM', undo, 'MINID', revision - REVISIONS_ALWAYS_KEPT)
  end
end

if #args.permissions > 0 then
  write('permissions', args.permissions)
  call('HINCRBY', head, 'epoch', 1)
end
write('applied', args.applied)

local release = args.release
if release then
  for _, key in ipairs(release.publish) do
    call('HSET', catalogKey(head, 'published'), release.number .. ':' .. key, call('HGET', drafts, key))
  end
  call('HSET', catalogKey(head, 'releases'), release.number, release.record)
  call('HSET', catalogKey(head, 'parents'), release.number, current or 0)
  call('HSET', head, 'release', release.number, 'lastRelease', release.number)
elseif args.current then
  call('HSET', head, 'release', args.current)
end

call('HSET', head, 'catalogSequence', args.sequence + 1, 'catalogEdit', args.id)
return reply('true')
