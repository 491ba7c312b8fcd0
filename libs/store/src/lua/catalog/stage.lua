#!lua
-- Keeps one part of an apply that is too large for one request. The parts expire if no apply takes them.
-- In: head, born, field, data, most (parts that a tenant may have waiting), keepMs
-- Out: whether there was room.
-- @include lib/base
-- @include catalog/keys

local uploads = catalogKey(args.head, 'uploads')
if call('HGET', args.head, 'born') ~= args.born then return reply('false') end
if call('HEXISTS', uploads, args.field) == 0 and call('HLEN', uploads) >= args.most then return reply('false') end
call('HSET', uploads, args.field, args.data)
call('PEXPIRE', uploads, args.keepMs)
return reply('true')
