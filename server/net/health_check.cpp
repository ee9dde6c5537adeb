#include "net/health_check.hpp"

#include <array>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "net/listener.hpp"
#include "net/stream.hpp"

namespace baize::net {
namespace {

using asio::ip::tcp;

constexpr auto kPatience = std::chrono::seconds(3);

tcp::endpoint reachable(tcp::endpoint endpoint) {
  if (!endpoint.address().is_unspecified()) return endpoint;
  if (endpoint.address().is_v4()) return {asio::ip::address_v4::loopback(), endpoint.port()};
  return {asio::ip::address_v6::loopback(), endpoint.port()};
}

// Ends with an error, which is `eof` if all went well.
Awaitable<> fetch(Stream& stream, tcp::endpoint endpoint, std::string request,
                  std::string& response, ErrorCode& error) {
  co_await stream.socket().async_connect(endpoint, into(error));
  if (!error) co_await stream.handshake(error);
  for (asio::const_buffer left = asio::buffer(request); !error && left.size() != 0;)
    left += co_await stream.write_some(left, error);
  std::array<char, 1024> buffer{};
  while (!error && response.size() < buffer.size()) {
    const std::size_t count = co_await stream.read_some(asio::buffer(buffer), error);
    response.append(buffer.data(), count);
  }
}

std::string first_line_of_body(const std::string& response) {
  const std::size_t gap = response.find("\r\n\r\n");
  const std::size_t start = gap == std::string::npos ? 0 : gap + 4;
  return response.substr(start, response.find_first_of("\r\n", start) - start);
}

}  // namespace

void check_health(const wire::Address& http, bool has_tls) {
  asio::io_context context;
  const tcp::endpoint endpoint = reachable(resolve(context, http, "--http"));
  const std::string name = to_string(endpoint);
  const Executor strand = asio::make_strand(context);
  const std::unique_ptr<Stream> stream =
      has_tls ? make_tls_stream(Socket(strand), make_health_check_context())
              : make_tcp_stream(Socket(strand));

  std::string response;
  ErrorCode error;
  spawn(strand, fetch(*stream, endpoint,
                      "GET /readyz HTTP/1.1\r\nHost: " + name + "\r\nConnection: close\r\n\r\n",
                      response, error));
  context.run_for(kPatience);
  if (response.starts_with("HTTP/1.1 200 ")) return;
  if (!response.empty())
    throw std::runtime_error(name + " is not ready: " + first_line_of_body(response));
  if (!context.stopped()) error = asio::error::timed_out;
  throw std::runtime_error(name + " gives no answer over " + (has_tls ? "HTTPS" : "HTTP") + ": " +
                           error.message());
}

}  // namespace baize::net
