#!lua flags=allow-oom
-- Deletes a key. The chore `revoke` then cancels its open runs.
-- Input: {key}
-- @include lib/engine
-- @include lib/budget
-- @include lib/chores

local key = Records.get(args.key)
if key then
  removeKey(key)
  schedule('revoke', key.id, NOW)
end
return respond()
