#include "net/listener.hpp"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <chrono>

#include "net/server.hpp"

namespace baize::net {
namespace {

using asio::ip::tcp;

// Out of file descriptors, accept fails at once for as long as a client waits.
constexpr auto kAcceptPause = std::chrono::milliseconds(100);

// Bounds what the kernel queues for a client that reads slowly, without limiting what is in flight.
constexpr int kUnsentBytes = 128 * 1024;

tcp::endpoint resolve(asio::io_context& context, const wire::Address& address,
                      const std::string& option) {
  ErrorCode error;
  const auto found = tcp::resolver(context).resolve(
      address.host, std::to_string(address.port),
      tcp::resolver::passive | tcp::resolver::numeric_service, error);
  if (error || found.empty()) {
    throw StartError("cannot find the host \"" + address.host + "\": give " + option +
                     " an address of this machine");
  }
  // A name such as localhost has both kinds, and not every client tries IPv6.
  const auto is_v4 = [](const auto& entry) { return entry.endpoint().address().is_v4(); };
  const auto preferred = std::find_if(found.begin(), found.end(), is_v4);
  return (preferred == found.end() ? found.begin() : preferred)->endpoint();
}

void tune(Socket& socket) {
  ErrorCode ignored;
  socket.set_option(tcp::no_delay(true), ignored);
  ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kUnsentBytes,
               sizeof kUnsentBytes);
}

}  // namespace

Listener::Listener(asio::io_context& context, const wire::Address& address,
                   const std::string& option, bool loopback_only)
    : context_(context), acceptor_(asio::make_strand(context)) {
  const tcp::endpoint endpoint = resolve(context, address, option);
  const std::string start = "cannot listen on " + wire::to_string(address) + ": ";
  if (loopback_only && !endpoint.address().is_loopback()) {
    throw StartError(
        start +
        "with no secret, anyone there could change every table; add --secret-file, or give " +
        option + " a loopback address such as 127.0.0.1");
  }
  try {
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
  } catch (const boost::system::system_error& error) {
    if (error.code() == asio::error::address_in_use) {
      throw StartError(start +
                       "the port is in use; stop the program that has it, or choose another with " +
                       option);
    }
    throw StartError(start + error.code().message() + "; choose another address with " + option);
  }
  address_ = {endpoint.address().to_string(), acceptor_.local_endpoint().port()};
}

void Listener::start(Accept accept) { spawn(acceptor_.get_executor(), run(std::move(accept))); }

void Listener::stop() {
  asio::post(acceptor_.get_executor(), [this] { acceptor_.close(); });
}

Awaitable<> Listener::run(Accept accept) {
  Timer pause(acceptor_.get_executor());
  bool is_failing = false;
  while (acceptor_.is_open()) {
    Socket socket(asio::make_strand(context_));
    ErrorCode error;
    co_await acceptor_.async_accept(socket, into(error));
    if (!error) {
      is_failing = false;
      tune(socket);
      accept(std::move(socket));
    } else if (acceptor_.is_open()) {
      if (!std::exchange(is_failing, true))
        spdlog::warn("new clients must wait: {}", error.message());
      pause.expires_after(kAcceptPause);
      co_await pause.async_wait(into(error));
    }
  }
}

}  // namespace baize::net
