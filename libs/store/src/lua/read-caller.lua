#!lua flags=no-writes
-- What a request needs to know first: a key, and the head of its tenant.
-- Input: {key} or {tenant}. Result: {key, hash, head}, or null if there is no such key or tenant.
-- @include lib/records

local key = args.key and Records.get(args.key)
local tenant = (key or args.tenant) and tenantOf(key or args)
if not tenant or not tenant.born or tenant.deleting then return reply() end

return reply('{"key":' .. (key and key.spec or 'null') .. ',"hash":"' .. (key and key.hash or '')
  .. '","head":{"born":"' .. tenant.born .. '","epoch":' .. (tenant.epoch or 0)
  .. ',"release":' .. (tenant.release or 0) .. ',"draft":' .. (tenant.draft or 0)
  .. ',"maxBudget":' .. (tenant.maxBudget or 'null') .. ',"models":' .. (tenant.models or 'null') .. '}}')
