#pragma once

#include <functional>
#include <string>

#include "baize/wire/address.hpp"
#include "net/stream.hpp"

namespace baize::net {

// A listening socket, which gives each client a strand of its own.
class Listener {
 public:
  using Accept = std::function<void(Socket)>;

  // Binds at once. Throws StartError, naming `option` as the one to change.
  Listener(asio::io_context& context, const wire::Address& address, const std::string& option,
           bool loopback_only);

  // Calls `accept` for each client, on the listener's strand.
  void start(Accept accept);
  // Any thread may call it.
  void stop();

  const wire::Address& address() const { return address_; }

 private:
  Awaitable<> run(Accept accept);

  asio::io_context& context_;
  asio::basic_socket_acceptor<asio::ip::tcp, Executor> acceptor_;
  wire::Address address_;
};

}  // namespace baize::net
