-- One step through the shelves in Redis. ARGV: the cursor, and how their names begin.
-- It returns the next cursor, and the name and size of each shelf that it found.
local cursor, heads = unpack(redis.call('SCAN', ARGV[1], 'MATCH', 'wengu:' .. ARGV[2] .. '*:head', 'COUNT', 1000))
local shelves = {}
for _, head in ipairs(heads) do
  local size = redis.call('HMGET', head, 'entries', 'bytes')
  if size[1] then shelves[#shelves + 1] = { head:match('^wengu:(.*):head$'), size } end
end
return { cursor, shelves }
