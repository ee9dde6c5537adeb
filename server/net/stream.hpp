#pragma once

// Boost 1.81's awaitable.hpp uses std::exchange without including it.
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <cstddef>
#include <memory>

#include "net/asio_runtime.hpp"
#include "net/tls_context.hpp"

namespace baize::net {

using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
template <typename Result = void>
using Awaitable = asio::awaitable<Result, Executor>;

using Timer = asio::steady_timer::rebind_executor<Executor>::other;

// A completion token that awaits an operation and stores its error in `error`. It does not throw,
// since a client that goes away is nothing exceptional.
inline auto into(ErrorCode& error) {
  return asio::redirect_error(asio::use_awaitable_t<Executor>(), error);
}

// Runs a coroutine on its own. An exception that escapes it is a bug, and ends the process.
void spawn(const Executor& executor, Awaitable<> work);

// Carries a connection's bytes over TCP, TLS or WebSocket. One read and one write may be under way
// at a time. A stream and all its members are used on the socket's strand alone.
class Stream {
 public:
  virtual ~Stream() = default;

  // The handshake must finish before any read or write starts.
  virtual Awaitable<> handshake(ErrorCode& error) = 0;
  virtual Awaitable<std::size_t> read_some(asio::mutable_buffer buffer, ErrorCode& error) = 0;
  virtual Awaitable<std::size_t> write_some(asio::const_buffer buffer, ErrorCode& error) = 0;
  // Writes what it can without waiting, and gives how much of the buffer is done with. The stream
  // may have begun on the rest, so `write_some` must be given exactly that next. It reports any
  // error.
  virtual std::size_t try_write(asio::const_buffer buffer) = 0;
  // Tells the other end that nothing more will be written.
  virtual Awaitable<> finish() = 0;
  // Closing the socket ends whatever is under way.
  virtual Socket& socket() = 0;
};

std::unique_ptr<Stream> make_tcp_stream(Socket socket);
// The context decides which end of the connection this is. Streams that are given the same
// `handshake_strand` compute their handshakes one at a time.
std::unique_ptr<Stream> make_tls_stream(Socket socket, const TlsContext& context,
                                        Executor handshake_strand);

}  // namespace baize::net
