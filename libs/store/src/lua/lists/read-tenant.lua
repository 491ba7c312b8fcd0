#!lua flags=no-writes
-- Input: {tenant}. Result: its limits and counts, or null if there is no such tenant or it is being deleted.
-- @include lib/records

local tenant = tenantOf(args)
if not tenant or not tenant.born or tenant.deleting then return reply() end

return reply('{"born":' .. tenant.born .. ',"paused":' .. tostring(tenant.paused ~= nil)
  .. ',"maxBudget":' .. (tenant.maxBudget or 'null') .. ',"tokensPerDay":' .. (tenant.tokensPerDay or 'null')
  .. ',"models":' .. (tenant.models or 'null')
  .. ',"openRuns":' .. call('ZCARD', tenantKey(tenant.id) .. ':runs:open') .. '}')
