#!lua flags=no-writes
-- Reads drafts as they were at `revision`, but only those that have changed after the revision `since`.
-- In: head, born, since, revision
-- Out: [key, entry or null] for each; null if the tenant is gone.
-- @include lib/base
-- @include catalog/keys

local head = args.head
if call('HGET', head, 'born') ~= args.born then return reply() end

-- The first later change of a draft holds what it was before.
local earlier = {}
for _, change in ipairs(call('XRANGE', catalogKey(head, 'undo'), args.revision + 1, '+')) do
  local key, before = change[2][1], change[2][2]
  earlier[key] = earlier[key] or before
end

local rows = {}
for index, key in ipairs(call('ZRANGEBYSCORE', catalogKey(head, 'touched'), args.since + 1, '+inf')) do
  local entry = earlier[key] or call('HGET', catalogKey(head, 'drafts'), key) or ''
  rows[index] = jsonArray({ cjson.encode(key), entry == '' and 'null' or entry })
end
return reply(jsonArray(rows))
