-- Adds to several counters in Redis, or to none if one has reached its limit.
-- KEYS: the counters. ARGV: for each, the amount, its lifetime in milliseconds, and its limit.
for i, counter in ipairs(KEYS) do
  if tonumber(redis.call('GET', counter) or 0) >= tonumber(ARGV[3 * i]) then
    return { i - 1, math.max(redis.call('PTTL', counter), 0) }
  end
end
for i, counter in ipairs(KEYS) do
  redis.call('SET', counter, 0, 'NX', 'PX', ARGV[3 * i - 1])
  redis.call('INCRBY', counter, ARGV[3 * i - 2])
end
