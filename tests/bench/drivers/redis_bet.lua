-- A bet as a studio would write it for Redis. One hash holds a table's round, its limit and its
-- totals, so that a single call reads all that the checks need.

local key = KEYS[1]
local draw, tables, round, x, y, radius, value, owner = unpack(ARGV)

-- redis-benchmark draws all its numbers from one range, which has to be wide for the keys to
-- differ. So the table's number is a remainder.
local stream = string.format("table:%012d", draw % tables)
local state = stream .. ":state"

local current_round, limit, stake = unpack(redis.call("HMGET", state, "round", "limit", owner))
if current_round ~= round then
  return redis.error_reply("WRONG_ROUND")
end
if (stake or 0) + value > tonumber(limit) then
  return redis.error_reply("OVER_LIMIT")
end
if not redis.call("SET", key, "1", "NX", "EX", "900") then
  return redis.status_reply("REPEATED")
end
redis.call("HINCRBY", state, "total", value)
redis.call("HINCRBY", state, owner, value)
return redis.call("XADD", stream, "*", "x", x, "y", y, "radius", radius, "value", value,
                  "owner", owner)
