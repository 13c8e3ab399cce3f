-- The operations on a shelf in Redis. Each runs atomically, so relays need no locks.
-- KEYS: the head (a hash), the values (a hash), and the keys ordered by their latest write (a sorted set).
-- ARGV: the operation, the shelf's name, its lifetime in milliseconds, then the operation's arguments.
local head, values, order = KEYS[1], KEYS[2], KEYS[3]
local name, lifetime = ARGV[2], ARGV[3]
local operations = {}

local function changed()
  redis.call('PUBLISH', 'wengu:changes', name)
end

local function prolong()
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, lifetime) end
end

-- Most touches would move the date by too little to be worth a write to the disk.
function operations.touch()
  if redis.call('PTTL', head) < lifetime * 0.999 then prolong() end
end

function operations.create(epoch)
  if redis.call('EXISTS', head) == 1 then return end
  redis.call('DEL', values, order)
  redis.call('HSET', head, 'epoch', epoch, 'seq', 0, 'entries', 0, 'bytes', 0)
  prolong()
  changed()
end

function operations.set_epoch(epoch)
  if redis.call('EXISTS', head) == 1 then redis.call('HSET', head, 'epoch', epoch) end
  changed()
end

function operations.size()
  local size = redis.call('HMGET', head, 'entries', 'bytes')
  return { size[1] or 0, size[2] or 0 }
end

function operations.remove()
  local size = operations.size()
  redis.call('UNLINK', head, values, order)
  changed()
  return size
end

function operations.head()
  local state = redis.call('HMGET', head, 'epoch', 'seq')
  return state[1] and state
end

function operations.get(key)
  local value = redis.call('HGET', values, key)
  return value and { tonumber(redis.call('ZSCORE', order, key)), value }
end

function operations.keys()
  return redis.call('ZRANGE', order, 0, -1)
end

function operations.since(seq, most_entries, most_bytes)
  local state = operations.head()
  if not state then return false end
  local found = redis.call('ZRANGEBYSCORE', order, '(' .. seq, '+inf', 'WITHSCORES', 'LIMIT', 0, most_entries + 1)
  local entries, bytes = {}, 0
  for i = 1, #found, 2 do
    if #entries >= tonumber(most_entries) or bytes >= tonumber(most_bytes) then return { state, entries, 1 } end
    local value = redis.call('HGET', values, found[i])
    entries[#entries + 1] = { found[i], tonumber(found[i + 1]), value }
    bytes = bytes + #value
  end
  return { state, entries, 0 }
end

local function refused(why)
  return { why, 0, { 0, 0 } }
end

-- After the three arguments come four for each write: key, expected number or '', 'put' or 'delete', value.
-- A script cannot roll back, so everything is checked before anything is written.
function operations.write(epoch, most_entries, most_bytes)
  local state = redis.call('HMGET', head, 'epoch', 'seq', 'entries', 'bytes')
  if not state[1] then return refused('no shelf') end
  if epoch ~= '' and epoch ~= state[1] then return refused('conflict') end
  local before, entries, bytes = tonumber(state[2]), tonumber(state[3]), tonumber(state[4])
  most_entries, most_bytes = math.max(entries, most_entries), math.max(bytes, most_bytes)
  for i = 7, #ARGV, 4 do
    local key, expected, kind, value = unpack(ARGV, i, i + 3)
    local old = redis.call('ZSCORE', order, key)
    if expected ~= '' and tonumber(expected) ~= tonumber(old or 0) then return refused('conflict') end
    if old then
      local length = redis.call('HSTRLEN', values, key)
      entries, bytes = entries - math.min(length, 1), bytes - #key - length
    end
    if kind == 'put' then entries, bytes = entries + math.min(#value, 1), bytes + #key + #value end
  end
  if entries > most_entries or bytes > most_bytes then return refused('full') end

  -- Short of memory, Redis refuses a script's first write unless it is a deletion, and never a later one.
  -- So a batch is refused whole, and only if it grows the shelf.
  local growth = { entries - state[3], bytes - state[4] }
  if growth[2] <= 0 then redis.call('DEL', 'wengu:nothing') end
  redis.call('HSET', head, 'seq', before + (#ARGV - 6) / 4, 'entries', entries, 'bytes', bytes)
  for i = 7, #ARGV, 4 do
    local key, _, kind, value = unpack(ARGV, i, i + 3)
    if kind == 'put' then
      redis.call('HSET', values, key, value)
      redis.call('ZADD', order, before + (i - 3) / 4, key)
    else
      redis.call('HDEL', values, key)
      redis.call('ZREM', order, key)
    end
  end
  prolong()
  changed()
  return { 'written', before, growth }
end

return operations[ARGV[1]](ARGV[4], ARGV[5], ARGV[6])
