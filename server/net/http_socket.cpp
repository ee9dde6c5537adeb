#include "net/http_socket.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace baize::net {
namespace {

// The read buffer is small, so that an idle connection is cheap. It grows for a large request.
constexpr std::size_t kSmallReadBytes = kKibibyte;
constexpr std::size_t kLargeReadBytes = 16 * kKibibyte;

Timer::time_point time_after(Milliseconds time) {
  return Timer::clock_type::now() + std::chrono::milliseconds(time);
}

}  // namespace

HttpSocket::HttpSocket(ClientSocket client, const Limits& limits)
    : client_(std::move(client)),
      limits_(limits),
      buffer_(kSmallReadBytes),
      deadline_timer_(client_.executor()),
      woken_(client_.executor(), Timer::time_point::max()) {}

Awaitable<> HttpSocket::start() {
  enter(Phase::kHandshake, limits_.hello_milliseconds);
  client_.send_notices_to(weak_from_this());
  spawn(client_.executor(), enforce_deadlines(shared_from_this()));
  ErrorCode error;
  co_await client_.stream->handshake(error);
  if (error && is_open()) client_.log_failed_handshake(error);
  if (error) close();
  phase_ = Phase::kReading;
}

Awaitable<std::string_view> HttpSocket::read() {
  if (!is_open()) co_return std::string_view();
  if (is_buffer_full_) buffer_.resize(kLargeReadBytes);
  ErrorCode error;
  const std::size_t count = co_await client_.stream->read_some(asio::buffer(buffer_), error);
  if (error && !has_timed_out()) close();
  is_buffer_full_ = count == buffer_.size();
  co_return std::string_view(buffer_.data(), count);
}

Awaitable<std::string_view> HttpSocket::read_when_idle() {
  enter(Phase::kIdle, limits_.silence_milliseconds);
  if (buffer_.size() != kSmallReadBytes) buffer_ = std::vector<char>(kSmallReadBytes);
  is_buffer_full_ = false;
  return read();
}

Awaitable<> HttpSocket::wait() {
  phase_ = Phase::kWaiting;
  set_deadline(Timer::time_point::max());
  ErrorCode error;
  if (is_open()) co_await woken_.async_wait(into(error));
}

Awaitable<> HttpSocket::write(std::string_view bytes) {
  enter(Phase::kWriting, limits_.write_milliseconds);
  for (asio::const_buffer left = asio::buffer(bytes); left.size() != 0 && is_open();) {
    ErrorCode error;
    left += co_await client_.stream->write_some(left, error);
    if (error) close();
  }
}

Awaitable<> HttpSocket::finish() {
  enter(Phase::kLingering, kLinger);
  if (is_open()) co_await client_.stream->finish();
  while (is_open()) co_await read();
  close();
}

void HttpSocket::close() {
  client_.close();
  deadline_timer_.cancel();
  woken_.cancel();
}

std::string HttpSocket::why_timed_out() const {
  return "no whole HTTP request came within " + std::to_string(time_limit_) + " ms";
}

void HttpSocket::log_disconnect(const std::string& reason) {
  if (is_open()) client_.disconnect_log.add(client_.name, reason);
}

void HttpSocket::on_notice(ConnectionRegistry::Notice notice) {
  if (!is_open()) return;
  if (notice == ConnectionRegistry::Notice::kEvict) {
    if (phase_ != Phase::kLingering) log_disconnect(client_.registry.why_full());
    close();
    return;
  }
  is_stopping_ = true;
  if (phase_ == Phase::kIdle) {
    close();
  } else if (phase_ != Phase::kWaiting) {
    set_deadline(std::min(deadline_, time_after(kLinger)));
  }
}

Awaitable<> HttpSocket::enforce_deadlines(std::shared_ptr<HttpSocket> /*self*/) {
  ErrorCode error;
  while (is_open()) {
    if (Timer::clock_type::now() < deadline_) {
      deadline_timer_.expires_at(deadline_);
      co_await deadline_timer_.async_wait(into(error));
    } else if (phase_ == Phase::kReading && !is_stopping_) {
      phase_ = Phase::kTimedOut;
      set_deadline(time_after(kLinger));
      client_.stream->socket().cancel(error);
    } else {
      if (phase_ == Phase::kHandshake && !is_stopping_) log_disconnect(why_timed_out());
      close();
    }
  }
}

void HttpSocket::enter(Phase phase, Milliseconds time) {
  phase_ = phase;
  time_limit_ = is_stopping_ ? std::min(time, kLinger) : time;
  set_deadline(time_after(time_limit_));
}

// A timer that would fire too early is left alone, since nearly every deadline is put off again.
void HttpSocket::set_deadline(Timer::time_point deadline) {
  deadline_ = deadline;
  if (deadline < deadline_timer_.expiry()) deadline_timer_.cancel();
}

}  // namespace baize::net
