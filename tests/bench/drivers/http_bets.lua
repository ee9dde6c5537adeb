-- wrk's script for http_bets.py. Like `baize bench`, it drops keyed chips of radius 1 at random in a
-- 20 x 20 area. Its arguments are the start of the tables' names, and how many there are.

local prefix, tables
local bets = 0

function init(arguments)
  prefix, tables = arguments[1], tonumber(arguments[2])
end

function request()
  bets = bets + 1
  return wrk.format("POST", nil, nil, string.format(
    '{"table":"%s%d","key":{"name":"bet-%d"},"change":{"drops":' ..
    '[{"at":{"x":%.4f,"y":%.4f},"radius":1,"value":25,"owner":"player-%d"}]}}',
    prefix, bets % tables, bets, 20 * math.random(), 20 * math.random(), bets % tables))
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"bets":%d,"failures":%d,"seconds":%f,"p99_ms":%f}', summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    summary.duration / 1e6, latency:percentile(99) / 1e3))
end
