#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "baize/client/client.hpp"
#include "baize/v1/baize.pb.h"
#include "command/arguments.hpp"
#include "command/failure.hpp"

namespace baize::command {

// The client as a command needs it: it gives up soon on a server that is away, and says what to do.
// It connects when it is first used.
class Connection {
 public:
  // `arguments` must outlive it.
  explicit Connection(const Arguments& arguments);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // These throw Failure unless the request is accepted.
  v1::Reply call(const v1::Request& request);
  void call_paged(const v1::Request& request, const client::PageHandler& on_page);
  const v1::Limits& limits();

  client::Result attempt(v1::Request request);
  Failure failure_of(const v1::Request& request, const client::Result& result) const;
  // Why a request was not accepted or a watch ended.
  std::string explain(const v1::Refusal& refusal) const;

  // Runs the client until `done`. If the server stays away for a few seconds, or that long passes
  // after a stop signal, it closes the client, which ends every request and watch.
  void wait(const std::function<bool()>& done);

  // For a command that waits for the server without end, in place of the give-up of `wait`: tells
  // the user when the connection is lost and when it is back.
  void report_outages() { reporting_ = true; }

  client::Client& client();
  // Waits for the first connection, and says whether it was made.
  bool connect();
  // One more client of the same server, with the same credentials.
  client::Client another_client(const client::EventLoop& loop) const;

 private:
  using Clock = std::chrono::steady_clock;

  void note_state(client::ConnectionState state, const v1::Refusal& reason);

  const Arguments& arguments_;
  std::string address_;
  std::optional<client::Client> client_;
  bool reporting_ = false;
  bool ever_connected_ = false;
  // Set while there is no connection after an attempt has failed.
  std::optional<Clock::time_point> lost_at_;
  v1::Refusal loss_;
};

}  // namespace baize::command
