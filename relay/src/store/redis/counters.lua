-- The operations on counters in Redis.
-- KEYS: the counters. ARGV: the operation, then its arguments for each counter in turn.
local operations = {}

-- Short of memory, Redis refuses a script's first write unless it is a deletion, and never a later one.
-- Counters are small, and no question can be asked without them.
local function write_even_if_full()
  redis.call('DEL', 'wengu:nothing')
end

local function total(counter)
  return tonumber(redis.call('GET', counter) or 0)
end

function operations.totals()
  local totals = {}
  for i, counter in ipairs(KEYS) do totals[i] = total(counter) end
  return totals
end

-- For each: its total, and its lifetime in milliseconds.
function operations.set()
  write_even_if_full()
  for i, counter in ipairs(KEYS) do redis.call('SET', counter, ARGV[2 * i], 'PX', ARGV[2 * i + 1]) end
end

-- For each: the amount, its lifetime, and its limit. It adds to none if one has reached its limit.
function operations.charge()
  for i, counter in ipairs(KEYS) do
    if total(counter) >= tonumber(ARGV[3 * i + 1]) then
      return { i - 1, math.max(redis.call('PTTL', counter), 0) }
    end
  end
  write_even_if_full()
  for i, counter in ipairs(KEYS) do
    local amount, lifetime = ARGV[3 * i - 1], ARGV[3 * i]
    if amount ~= '0' then
      redis.call('SET', counter, 0, 'NX', 'PX', lifetime)
      redis.call('INCRBY', counter, amount)
    end
  end
end

return operations[ARGV[1]]()
