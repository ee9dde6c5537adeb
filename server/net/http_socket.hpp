#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/client_socket.hpp"
#include "service/limits.hpp"

namespace baize::net {

// The socket of an HTTP connection, with its deadlines. One coroutine drives it, one step at a
// time. It closes itself if a step fails or takes too long, or if the server needs it to, so the
// driver must ask `is_open` after each step. Use it on the socket's strand alone.
class HttpSocket : public std::enable_shared_from_this<HttpSocket> {
 public:
  HttpSocket(ClientSocket client, const Limits& limits);

  // Starts to enforce deadlines, and does the stream's handshake. The first request's header must
  // come within the same time limit.
  Awaitable<> start();

  // The reads that follow may take this long together. After that, `has_timed_out` is true, and the
  // socket stays open for a moment so that the client can be told.
  void start_reading(Milliseconds time) { enter(Phase::kReading, time); }
  // Gives the bytes that come next, which last until the next read.
  Awaitable<std::string_view> read();
  // Does the same between two requests. Here a time-out or a stop closes the socket without a word.
  Awaitable<std::string_view> read_when_idle();
  // Waits with no deadline until `wake` is called, or the socket closes.
  Awaitable<> wait();
  void wake() { woken_.cancel(); }
  Awaitable<> write(std::string_view bytes);
  // Lingers, so that the client gets all that was written, and then closes.
  Awaitable<> finish();
  void close();

  bool is_open() const { return client_.is_open(); }
  bool has_timed_out() const { return phase_ == Phase::kTimedOut; }
  // Says why a read timed out.
  std::string why_timed_out() const;
  // Moving this away leaves the HTTP socket closed.
  ClientSocket& client() { return client_; }
  void log_disconnect(const std::string& reason);

  void on_notice(ConnectionRegistry::Notice notice);

 private:
  enum class Phase : std::uint8_t {
    kHandshake,
    kIdle,
    kReading,
    kTimedOut,
    kWaiting,
    kWriting,
    kLingering,
  };

  Awaitable<> enforce_deadlines(std::shared_ptr<HttpSocket> self);
  void enter(Phase phase, Milliseconds time);
  void set_deadline(Timer::time_point deadline);

  ClientSocket client_;
  const Limits& limits_;
  std::vector<char> buffer_;
  // The last read filled the buffer, so more is likely to follow.
  bool is_buffer_full_ = false;

  Phase phase_ = Phase::kHandshake;
  // This is how long the present phase was given.
  Milliseconds time_limit_ = 0;
  Timer::time_point deadline_;
  Timer deadline_timer_;
  // This timer never expires. It acts as a signal: cancelling it ends a `wait`.
  Timer woken_;
  bool is_stopping_ = false;
};

}  // namespace baize::net
