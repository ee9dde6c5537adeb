#include "net/websocket.hpp"

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/assert.hpp"
#include "service/limits.hpp"

namespace baize::net {
namespace {

namespace beast = boost::beast;
namespace websocket = beast::websocket;

// Pings and empty frames never reach the session, and so escape its rate limit. This bounds how
// many bytes of them may come in a row.
constexpr std::size_t kMaxEmptyBytes = 64 * kKibibyte;
// Up to this much input is read and discarded while closing, so that a reset does not keep the
// client from seeing the reason.
constexpr std::size_t kMaxDrainedBytes = 16 * kMebibyte;

// A browser fails the connection if it has offered subprotocols and is given none, and Emscripten's
// sockets offer "binary" unasked. Baize speaks the same whatever the name, so any will do, except
// that "binary" must win over Emscripten's other offer, "base64".
std::string choose_subprotocol(const HttpRequest& upgrade) {
  std::string chosen;
  for (auto [field, end] = upgrade.equal_range(beast::http::field::sec_websocket_protocol);
       field != end; ++field) {
    for (const std::string_view offer : beast::http::token_list(field->value())) {
      if (chosen.empty() || offer == "binary") chosen = offer;
    }
  }
  return chosen;
}

// Makes the frame of a whole binary message from a server, as RFC 6455, section 5.2, lays it out.
void write_frame(std::string_view payload, std::string& out) {
  constexpr char kFinalAndBinary = '\x82';
  const std::size_t size = payload.size();
  const auto append_length = [&](int bytes) {
    for (int byte = bytes - 1; byte >= 0; --byte) out += static_cast<char>(size >> (8 * byte));
  };
  out = kFinalAndBinary;
  if (size < 126) {
    append_length(1);
  } else if (size <= 0xFFFF) {
    out += static_cast<char>(126);
    append_length(2);
  } else {
    out += static_cast<char>(127);
    append_length(8);
  }
  out += payload;
}

// Adapts a Stream to Beast's AsyncStream concept. Used on the socket's strand alone.
class BeastAdapter {
 public:
  using executor_type = Executor;

  explicit BeastAdapter(std::unique_ptr<Stream> inner) : inner_(std::move(inner)) {}

  Executor get_executor() { return socket().get_executor(); }
  Socket& socket() { return inner_->socket(); }
  void note_payload() { empty_bytes_ = 0; }

  // Tells whether a frame has been begun, by Beast or by `write_past_beast`, and not finished.
  bool is_in_frame() const { return is_writing_ || !unsent_.empty(); }
  // Writes a frame without waiting, and tells whether all of it went. If not, the rest goes ahead
  // of whatever Beast writes next.
  bool write_past_beast(const std::string& frame) {
    unsent_.assign(frame, inner_->try_write(asio::buffer(frame)));
    return unsent_.empty();
  }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    start(read(beast::buffers_front(buffers)), std::forward<Handler>(handler));
  }

  // Joins a frame's header to its payload, so that they take one write.
  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    is_writing_ = true;
    start(write(beast::buffers_to_string(buffers)), std::forward<Handler>(handler));
  }

  template <typename Handler>
  friend void async_teardown(beast::role_type /*role*/, BeastAdapter& self, Handler&& handler) {
    self.start(self.drain(), [done = std::forward<Handler>(handler)](
                                 const ErrorCode& error, std::size_t) mutable { done(error); });
  }

  // This only shuts the socket down. ClientSocket closes it, and updates the registry.
  friend void beast_close_socket(BeastAdapter& self) {
    ErrorCode ignored;
    self.socket().shutdown(Socket::shutdown_both, ignored);
  }

 private:
  struct Transfer {
    ErrorCode error;
    std::size_t bytes = 0;
  };

  void start(Awaitable<Transfer> work,
             asio::any_completion_handler<void(ErrorCode, std::size_t)> handler) {
    asio::co_spawn(
        get_executor(), std::move(work),
        [done = std::move(handler)](const std::exception_ptr& bug, Transfer transfer) mutable {
          if (bug) std::rethrow_exception(bug);
          done(transfer.error, transfer.bytes);
        });
  }

  Awaitable<Transfer> read(asio::mutable_buffer buffer) {
    Transfer transfer;
    if (empty_bytes_ > kMaxEmptyBytes) {
      transfer.error = asio::error::connection_aborted;
    } else {
      transfer.bytes = co_await inner_->read_some(buffer, transfer.error);
      empty_bytes_ += transfer.bytes;
    }
    co_return transfer;
  }

  Awaitable<Transfer> write(std::string bytes) {
    Transfer transfer;
    while (!unsent_.empty() && !transfer.error) {
      const std::size_t count = co_await inner_->write_some(asio::buffer(unsent_), transfer.error);
      unsent_.erase(0, count);
    }
    unsent_.shrink_to_fit();
    if (transfer.error) co_return transfer;
    transfer.bytes = co_await inner_->write_some(asio::buffer(bytes), transfer.error);
    is_writing_ = transfer.bytes != bytes.size();
    co_return transfer;
  }

  Awaitable<Transfer> drain() {
    co_await inner_->finish();
    std::string buffer(4 * kKibibyte, '\0');
    ErrorCode error;
    for (std::size_t drained = 0; !error && drained < kMaxDrainedBytes;)
      drained += co_await inner_->read_some(asio::buffer(buffer), error);
    co_return Transfer();
  }

  std::unique_ptr<Stream> inner_;
  std::size_t empty_bytes_ = 0;
  bool is_writing_ = false;
  std::string unsent_;
};

// The session keeps the time limits, so Beast's own stay off.
class WebSocketStream : public Stream {
 public:
  WebSocketStream(std::unique_ptr<Stream> inner, HttpRequest upgrade, std::size_t message_bytes)
      : stream_(std::move(inner)), upgrade_(std::move(upgrade)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(message_bytes);
    if (const std::string subprotocol = choose_subprotocol(*upgrade_); !subprotocol.empty()) {
      stream_.set_option(
          websocket::stream_base::decorator([subprotocol](websocket::response_type& response) {
            response.set(beast::http::field::sec_websocket_protocol, subprotocol);
          }));
    }
  }

  Awaitable<> handshake(ErrorCode& error) override {
    co_await stream_.async_accept(*upgrade_, into(error));
    upgrade_.reset();
  }

  Awaitable<std::size_t> read_some(asio::mutable_buffer buffer, ErrorCode& error) override {
    std::size_t count = 0;
    do {
      count = co_await stream_.async_read_some(buffer, into(error));
    } while (!error && count == 0 && stream_.got_binary());
    if (error) co_return 0;
    if (stream_.got_text()) {
      const websocket::close_reason reason(websocket::close_code::unknown_data,
                                           "Baize takes binary messages alone");
      co_await close(reason);
      error = websocket::error::bad_data_frame;
      co_return 0;
    }
    stream_.next_layer().note_payload();
    co_return count;
  }

  Awaitable<std::size_t> write_some(asio::const_buffer buffer, ErrorCode& error) override {
    if (begun_bytes_ == 0) return stream_.async_write(buffer, into(error));
    BAIZE_ASSERT(buffer.size() == begun_bytes_);
    return finish_begun_message(error);
  }

  // Beast cannot write without waiting, so this makes the frame itself.
  std::size_t try_write(asio::const_buffer buffer) override {
    if (is_closing_ || !stream_.is_open() || stream_.next_layer().is_in_frame()) return 0;
    thread_local std::string frame;
    write_frame({static_cast<const char*>(buffer.data()), buffer.size()}, frame);
    if (stream_.next_layer().write_past_beast(frame)) return buffer.size();
    begun_bytes_ = buffer.size();
    return 0;
  }

  Awaitable<> finish() override { return close(websocket::close_code::normal); }

  Socket& socket() override { return stream_.next_layer().socket(); }

 private:
  // An empty message pushes out the rest of the frame, in turn with any pong that Beast is writing.
  Awaitable<std::size_t> finish_begun_message(ErrorCode& error) {
    co_await stream_.async_write(asio::const_buffer(), into(error));
    co_return std::exchange(begun_bytes_, 0);
  }

  Awaitable<> close(websocket::close_reason reason) {
    if (std::exchange(is_closing_, true) || !stream_.is_open()) co_return;
    ErrorCode ignored;
    co_await stream_.async_close(reason, into(ignored));
  }

  // `false` turns off compression, which would cost each connection hundreds of kibibytes.
  websocket::stream<BeastAdapter, false> stream_;
  std::optional<HttpRequest> upgrade_;
  bool is_closing_ = false;
  // `try_write` has begun a message of this many bytes, which `write_some` will be given again.
  std::size_t begun_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Stream> make_websocket_stream(std::unique_ptr<Stream> inner, HttpRequest upgrade,
                                              std::size_t message_bytes) {
  return std::make_unique<WebSocketStream>(std::move(inner), std::move(upgrade), message_bytes);
}

}  // namespace baize::net
