#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace baize::client {

using Duration = std::chrono::nanoseconds;

// As a timeout: no limit.
inline constexpr Duration kForever = Duration::max();

// The server's certificate is always verified, and must name the host that is connected to.
struct Tls {
  // A PEM file of the certificates to trust, in place of the system's roots.
  std::string ca_file{};
};

struct Options {
  // For a request from start to end, through any reconnects and retries.
  Duration request_timeout = std::chrono::seconds(30);
  // For one attempt to resolve the name and connect, and again for the server's welcome.
  Duration connect_timeout = std::chrono::seconds(10);
  // If false, the client closes once its first attempt at each address has failed, as suits a
  // command-line tool. A connection that was once made is always made again.
  bool retry_first_connection = true;

  // The client pings a server that has been quiet for `ping_interval`, and reconnects if it then
  // hears nothing for `ping_timeout`.
  Duration ping_interval = std::chrono::seconds(5);
  Duration ping_timeout = std::chrono::seconds(15);
  // Where the client knows of another node, it waits no longer than this for a ping's answer. After
  // a third of it, it pings a node that owes replies, and stops waiting for one that is connecting.
  Duration failover_timeout = std::chrono::seconds(3);

  // The pause before a reconnect or a retry doubles from the first of these to the second. Up to
  // half of it is taken off at random, so that clients do not all come back at once.
  Duration shortest_pause = std::chrono::milliseconds(50);
  Duration longest_pause = std::chrono::seconds(2);

  // A JWT from the game's back end, for a server that has a secret.
  std::string token{};
  // Asked for a token on each connection, and again when the token in use has half of its time
  // left. It runs as a handler does. One that cannot answer at once returns an empty string, which
  // keeps the token in use, and calls `set_token` later.
  std::function<std::string()> fresh_token{};

  // Without it, the connection is plain TCP. A Session leaves it to its driver.
  std::optional<Tls> tls{};
};

}  // namespace baize::client
