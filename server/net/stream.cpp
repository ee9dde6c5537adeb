#include "net/stream.hpp"

#include <boost/asio/co_spawn.hpp>

#include <exception>

namespace baize::net {
namespace {

class TcpStream : public Stream {
 public:
  explicit TcpStream(Socket socket) : socket_(std::move(socket)) {}

  Awaitable<std::size_t> read_some(asio::mutable_buffer buffer, ErrorCode& error) override {
    return socket_.async_read_some(buffer, into(error));
  }

  Awaitable<std::size_t> write_some(asio::const_buffer buffer, ErrorCode& error) override {
    return socket_.async_write_some(buffer, into(error));
  }

  Awaitable<> finish() override {
    ErrorCode ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    co_return;
  }

  Socket& socket() override { return socket_; }

 private:
  Socket socket_;
};

}  // namespace

void spawn(const Executor& executor, Awaitable<> work) {
  asio::co_spawn(executor, std::move(work), [](const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
  });
}

std::unique_ptr<Stream> make_tcp_stream(Socket socket) {
  return std::make_unique<TcpStream>(std::move(socket));
}

}  // namespace baize::net
