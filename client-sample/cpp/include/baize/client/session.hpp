#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "baize/client/handlers.hpp"
#include "baize/client/mirror.hpp"
#include "baize/client/options.hpp"
#include "baize/client/result.hpp"
#include "baize/v1/baize.pb.h"

namespace baize::client {

// Since any fixed moment. It never goes back, and it must count time that the machine spends
// asleep, or a command could be sent again after the server has forgotten its key.
using Time = std::chrono::nanoseconds;
inline constexpr Time kNever = Time::max();

// Gives 64 random bits. The client's name in its keys is drawn from it, so no two clients of one
// server may get the same numbers.
using Random = std::function<std::uint64_t()>;

// All of a client but its socket and its clock. Client puts it on TCP; use it directly for another
// transport or a simulation. A driver repeats these steps:
//
//   1. Report what happened with `opened`, `received` and `closed`, and call `advance`.
//   2. If `wanted_connection` has changed, drop the old connection and report nothing more of it.
//      Unless the new number is 0, start to open another.
//   3. Write what `take_output` gives, and wait for the network or until `next_advance`.
//
// That serves one server. A session that is given addresses follows tables from node to node: its
// driver keeps a connection for each entry of `wanted_connections`, and names it in each call.
//
// Handlers run inside `advance` and nowhere else. They may call anything but `advance`. If one
// throws, the next `advance` carries on from there.
class Session {
 public:
  struct Wanted {
    // Each attempt to connect has a number of its own, from 1.
    std::uint64_t number;
    // HOST:PORT.
    std::string address;
  };

  Session(const Options& options, Random random, const std::vector<std::string>& addresses = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  // These behave as Client's do. A request's timeout starts at the next `advance`.
  void send(v1::Request request, ResultHandler on_result = {});
  std::shared_ptr<const Mirror> watch(const std::string& table, WatchHandlers handlers = {},
                                      WatchOptions options = {});
  void unwatch(const std::string& table);
  void set_token(std::string token);
  void on_connection(ConnectionHandler handler);
  void close();
  // Closes, and runs no handler from here on.
  void abandon();

  [[nodiscard]] ConnectionState state() const;
  [[nodiscard]] const v1::Welcome& welcome() const;
  [[nodiscard]] std::size_t unfinished() const;

  void opened();
  void received(std::string_view bytes);
  // The connection ended or could not be made. `reason` is for people, and `field` names the
  // setting at fault, if one is.
  void closed(std::string reason, std::string field = {});
  void advance(Time now);

  // Each attempt to connect has a number of its own. 0 means that none should be open.
  [[nodiscard]] std::uint64_t wanted_connection() const;
  // Replaces `bytes` with the next bytes to write, if any.
  void take_output(std::string& bytes);
  // When `advance` next has work if nothing else happens: maybe in the past, or kNever.
  [[nodiscard]] Time next_advance() const;

  // The same for several connections. A call that names one which is no longer wanted does nothing.
  [[nodiscard]] const std::vector<Wanted>& wanted_connections() const;
  void opened(std::uint64_t connection);
  void received(std::uint64_t connection, std::string_view bytes);
  void closed(std::uint64_t connection, std::string reason, std::string field = {});
  void take_output(std::uint64_t connection, std::string& bytes);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace baize::client
