#!lua flags=no-writes
-- Follows a release back through its parents, up to but without the release `since` if that is among them.
-- In: head, born, since, revision (the release's number)
-- Out: {reached: `since` or 0, releases: newest first}; null if the tenant is gone.
-- @include lib/base
-- @include catalog/keys

local head = args.head
if call('HGET', head, 'born') ~= args.born then return reply() end

local releases = {}
local number = args.revision
while number ~= 0 and number ~= args.since do
  local record = call('HGET', catalogKey(head, 'releases'), number)
  if not record then return reply() end
  releases[#releases + 1] = record
  number = tonumber(call('HGET', catalogKey(head, 'parents'), number))
end
return reply('{"reached":' .. number .. ',"releases":' .. jsonArray(releases) .. '}')
