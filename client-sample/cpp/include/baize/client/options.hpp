#pragma once

#include <chrono>

namespace baize::client {

using Duration = std::chrono::nanoseconds;

// As a timeout: no limit.
inline constexpr Duration kForever = Duration::max();

struct Options {
  // For a request from start to end, through any reconnects and retries.
  Duration request_timeout = std::chrono::seconds(30);
  // For one attempt to resolve the name and connect, and again for the server's welcome.
  Duration connect_timeout = std::chrono::seconds(10);
  // If false, a failure of the very first attempt closes the client, as suits a command-line tool.
  // A connection that was once made is always made again.
  bool retry_first_connection = true;

  // The client pings a server that has been quiet for `ping_interval`, and reconnects if it then
  // hears nothing for `ping_timeout`.
  Duration ping_interval = std::chrono::seconds(5);
  Duration ping_timeout = std::chrono::seconds(15);

  // The pause before a reconnect or a retry doubles from the first of these to the second. Up to
  // half of it is taken off at random, so that clients do not all come back at once.
  Duration shortest_pause = std::chrono::milliseconds(50);
  Duration longest_pause = std::chrono::seconds(2);
};

}  // namespace baize::client
