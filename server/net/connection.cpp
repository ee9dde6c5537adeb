#include "net/connection.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "baize/wire/address.hpp"
#include "service/peer.hpp"
#include "service/service.hpp"
#include "table/refusal.hpp"

namespace baize::net {
namespace {

using service::Milliseconds;

// The read buffer grows and shrinks with the traffic, so that an idle connection is cheap.
constexpr std::size_t kLeastReadBytes = 512;
constexpr std::size_t kMostReadBytes = 64 * kKibibyte;
constexpr std::size_t kWriteBytes = 64 * kKibibyte;
constexpr std::size_t kIdleWriteBytes = 4 * kKibibyte;

// Closing with input unread resets the connection, which can destroy the goodbye on its way. So the
// server reads on until the client closes, for this long at most.
constexpr Milliseconds kLinger = 1'000;

std::string remote_name(Socket& socket) {
  ErrorCode error;
  const auto remote = socket.remote_endpoint(error);
  return error ? "a client" : wire::to_string({remote.address().to_string(), remote.port()});
}

// Three coroutines on one strand: they read, write and watch the clock. Each holds a reference.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Self = std::shared_ptr<Connection>;

  Connection(std::unique_ptr<Stream> stream, service::Service& service, Roster& roster)
      : stream_(std::move(stream)),
        executor_(stream_->socket().get_executor()),
        context_(service.context()),
        roster_(roster),
        name_(remote_name(stream_->socket())),
        may_read_(executor_, Timer::time_point::max()),
        may_write_(executor_, Timer::time_point::max()),
        clock_(executor_),
        peer_(std::in_place, service, as_strand(executor_), [this] { may_write_.cancel(); }) {}

  void start() {
    const std::size_t limit = context_.limits.connections;
    if (roster_.size() >= limit) {
      peer_->close(table::make_refusal(
          v1::CODE_TOO_MANY_CONNECTIONS,
          "the limit is " + std::to_string(limit) + " connections, and the server is full", {},
          static_cast<double>(limit)));
    } else {
      ticket_ = roster_.add([executor = executor_, weak = weak_from_this()] {
        asio::post(executor, [weak] {
          if (const Self self = weak.lock()) self->dismiss();
        });
      });
    }
    spdlog::debug("{} connected", name_);
    spawn(executor_, read(shared_from_this()));
    spawn(executor_, write(shared_from_this()));
    spawn(executor_, watch_clock(shared_from_this()));
  }

 private:
  Awaitable<> read(Self /*self*/) {
    std::vector<char> buffer(kLeastReadBytes);
    ErrorCode error;
    while (peer_) {
      if (!peer_->wants_input() && !peer_->is_finished()) {
        co_await may_read_.async_wait(into(error));
        continue;
      }
      const std::size_t count = co_await stream_->read_some(asio::buffer(buffer), error);
      if (!peer_) break;
      if (error) {
        has_input_ended_ = true;
        // A client that only stopped sending still gets its replies.
        if (error == asio::error::eof && !linger_end_) {
          peer_->end_input();
        } else {
          close();
        }
        break;
      }
      peer_->receive({buffer.data(), count});
      if (count == buffer.size() && count < kMostReadBytes)
        buffer = std::vector<char>(std::min(4 * count, kMostReadBytes));
      if (count < buffer.size() / 32)
        buffer = std::vector<char>(std::max(buffer.size() / 4, kLeastReadBytes));
    }
  }

  Awaitable<> write(Self /*self*/) {
    ErrorCode error;
    while (peer_) {
      out_.clear();
      peer_->produce(out_, kWriteBytes);
      may_read_.cancel();
      if (out_.empty()) {
        if (peer_->is_finished()) break;
        if (out_.capacity() > kIdleWriteBytes) std::string().swap(out_);
        co_await may_write_.async_wait(into(error));
        continue;
      }
      for (asio::const_buffer left = asio::buffer(out_); left.size() != 0;) {
        writing_since_ = context_.runtime.steady_time();
        const std::size_t count = co_await stream_->write_some(left, error);
        if (error) close();
        if (!peer_) co_return;
        left += count;
      }
      writing_since_.reset();
    }
    if (!peer_) co_return;
    linger_end_ = context_.runtime.steady_time() + kLinger;
    clock_.cancel();
    co_await stream_->finish();
    if (has_input_ended_) close();
  }

  Awaitable<> watch_clock(Self /*self*/) {
    const Milliseconds patience = context_.limits.write_milliseconds;
    ErrorCode error;
    while (peer_) {
      const Milliseconds now = context_.runtime.steady_time();
      const Milliseconds deadline = linger_end_.value_or(writing_since_.value_or(now) + patience);
      if (now >= deadline) {
        if (!linger_end_) spdlog::info("{} is dropped: it read nothing for {} ms", name_, patience);
        close();
        break;
      }
      clock_.expires_after(std::chrono::milliseconds(std::min(deadline - now, peer_->tick())));
      co_await clock_.async_wait(into(error));
    }
  }

  void dismiss() {
    if (peer_) peer_->close(table::make_refusal(v1::CODE_SHUTTING_DOWN, "the server is stopping"));
  }

  void close() {
    if (!peer_) return;
    const std::optional<v1::Refusal>& goodbye = peer_->goodbye();
    if (goodbye && goodbye->code() != v1::CODE_SHUTTING_DOWN) {
      spdlog::info("{} is dropped: {}", name_, goodbye->message());
    } else {
      spdlog::debug("{} left", name_);
    }
    peer_.reset();
    ErrorCode ignored;
    stream_->socket().close(ignored);
    may_read_.cancel();
    may_write_.cancel();
    clock_.cancel();
    roster_.remove(ticket_);
  }

  std::unique_ptr<Stream> stream_;
  Executor executor_;
  service::Context& context_;
  Roster& roster_;
  Roster::Ticket ticket_ = 0;
  std::string name_;

  // These two never expire: cancelling one wakes its coroutine.
  Timer may_read_;
  Timer may_write_;
  Timer clock_;

  // Empty once the connection is closed.
  std::optional<service::Peer> peer_;
  std::string out_;
  std::optional<Milliseconds> writing_since_;
  std::optional<Milliseconds> linger_end_;
  bool has_input_ended_ = false;
};

}  // namespace

void start_connection(std::unique_ptr<Stream> stream, service::Service& service, Roster& roster) {
  std::make_shared<Connection>(std::move(stream), service, roster)->start();
}

}  // namespace baize::net
