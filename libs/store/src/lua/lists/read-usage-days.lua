#!lua flags=no-writes
-- Which tenants spent something on which days, latest day first. Days are counted from 1970.
-- Input: {tenant, from, to, count}; without `tenant`, all of this shard's. Result: [[day, tenant]].
-- It gives whole days, and stops once it has `count` entries from before the day `to`.
-- @include lib/base
-- @include lib/budget

local spenders = {}
for _, id in ipairs(args.tenant and { args.tenant } or call('ZRANGE', SHARD .. 'tenants', 0, -1)) do
  local born, lastDay, deleting = unpack(call('HMGET', tenantKey(id), 'born', 'day', 'deleting'))
  if lastDay and not deleting then
    spenders[#spenders + 1] = { id = id, firstDay = math.floor(born / DAY_MS), lastDay = tonumber(lastDay) }
  end
end

local found, wanted = {}, args.count
for day = math.min(args.to, TODAY), math.max(args.from, TODAY - USAGE_KEEP_DAYS), -1 do
  for _, tenant in ipairs(spenders) do
    if day >= tenant.firstDay and day <= tenant.lastDay and call('EXISTS', tenantKey(tenant.id) .. ':usage:' .. day) == 1 then
      found[#found + 1] = '[' .. day .. ',"' .. tenant.id .. '"]'
      if day < args.to then wanted = wanted - 1 end
    end
  end
  if wanted <= 0 then break end
end
return reply(jsonArray(found))
