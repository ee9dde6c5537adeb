#include "net/http.hpp"

#include <boost/beast/websocket/rfc6455.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "net/connection.hpp"
#include "net/http_reader.hpp"
#include "net/http_response.hpp"
#include "net/http_socket.hpp"
#include "net/proxy.hpp"
#include "net/request_route.hpp"
#include "net/routes.hpp"
#include "net/websocket.hpp"

namespace baize::net {
namespace {

namespace http = boost::beast::http;
using codec::make_refusal;

constexpr std::string_view kWebSocketPath = "/ws";

// Refusing costs something too, so a connection is not read for this long after a status of 429.
constexpr auto kPauseWhenLimited = std::chrono::milliseconds(5);

// Serves the HTTP requests of one socket, one at a time.
//
// No text of a request is logged, nor any of its header echoed, since a careless client puts its
// token there.
class HttpConnection {
 public:
  HttpConnection(ClientSocket client, const HttpPort& port)
      : port_(port),
        socket_(std::make_shared<HttpSocket>(std::move(client), port.service.limits())),
        client_(socket_->client()),
        address_(client_.name),
        reader_(port.header_bytes) {}

  Awaitable<> serve() {
    co_await socket_->start();
    while (socket_->is_open()) {
      const bool keeps_alive = co_await serve_request();
      if (!keeps_alive || !socket_->is_open()) break;
      co_await wait_for_next_request();
    }
    co_await socket_->finish();
  }

 private:
  // Why a request is refused on its header. /v1/request answers with the code, and every other path
  // with the status.
  struct Problem {
    unsigned status;
    v1::Code code;
    std::string reason;
  };

  // Reads and answers one request, and tells whether the connection may carry another.
  Awaitable<bool> serve_request() {
    const std::optional<Problem> problem = co_await read_header();
    if (!socket_->is_open()) co_return false;
    if (port_.origins && reader_.path() == kRequestPath) co_return co_await serve_route(problem);

    const bool has_body = reader_.request().method() != http::verb::head;
    const std::optional<Page> page = problem ? refuse(problem->status, problem->reason) : answer();
    if (!page) co_return false;
    const std::string response = encode_response(*page, {.has_body = has_body});
    co_await socket_->write(response);
    co_return false;
  }

  // Returns nothing if the header is in order, or if the client has left.
  Awaitable<std::optional<Problem>> read_header() {
    HttpReader::Status status = reader_.read_header();
    while (status == HttpReader::Status::kIncomplete) {
      reader_.append(co_await socket_->read());
      if (!socket_->is_open()) co_return std::nullopt;
      if (socket_->has_timed_out())
        co_return Problem{408, v1::CODE_TIMED_OUT, socket_->why_timed_out()};
      status = reader_.read_header();
    }
    co_return check_header(status);
  }

  std::optional<Problem> check_header(HttpReader::Status status) {
    if (status == HttpReader::Status::kMalformed)
      return Problem{400, v1::CODE_MALFORMED_FRAME, reader_.problem()};
    if (status == HttpReader::Status::kTooLarge) {
      return Problem{
          431, v1::CODE_FRAME_TOO_LARGE,
          "the limit is " + std::to_string(port_.header_bytes) + " bytes for an HTTP header"};
    }
    const std::string addresses = forwarded_addresses(reader_.request());
    client_.name = addresses.empty() ? address_ : address_ + " for " + addresses;
    if (const auto reason = why_refused(reader_.request()))
      return Problem{403, v1::CODE_FORBIDDEN, *reason};
    return std::nullopt;
  }

  // Says why this request may not use the port, if it may not.
  std::optional<std::string> why_refused(const HttpRequest& request) const {
    if (const auto field = find_proxy_field(request); field && port_.refuses_proxies) {
      return "the request came through a proxy (it has " + std::string(*field) +
             "), and with no secret everyone who can reach the proxy would be a dealer; give the "
             "server a secret, or --allow-proxy-without-secret if the proxy admits only those whom "
             "you trust";
    }
    if (!port_.origins) return std::nullopt;
    return port_.origins->why_refused(request[http::field::host], request[http::field::origin]);
  }

  // Returns the page that answers the request, or nothing if the socket has become a WebSocket.
  std::optional<Page> answer() {
    const HttpRequest& request = reader_.request();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      Page page = refuse(405, std::string("only GET and HEAD are served") +
                                  (port_.origins ? ", and POST at /v1/request" : ""));
      page.fields.emplace_back("Allow", "GET, HEAD");
      return page;
    }
    if (!reader_.is_done()) return refuse(413, "a request must have no body");

    const bool is_upgrade = boost::beast::websocket::is_upgrade(request);
    if (is_upgrade && !port_.origins) return refuse(404, "the WebSocket is on another port");
    if (reader_.path() != kWebSocketPath || !port_.origins) {
      if (is_upgrade) return refuse(404, "the path of the WebSocket is /ws");
      return port_.routes.get(reader_.path(), {port_.origins.has_value(), port_.serves_metrics},
                              client_.registration.is_over_limit);
    }
    if (!is_upgrade) return refuse(400, "/ws takes a WebSocket alone");
    if (reader_.has_input()) return refuse(400, "bytes came before the upgrade was answered");
    upgrade();
    return std::nullopt;
  }

  void upgrade() {
    // The socket must earn its place anew, with a hello.
    client_.registry.dismiss(client_.registration);
    client_.stream =
        make_websocket_stream(std::move(client_.stream), std::move(reader_.request()),
                              port_.service.limits().frame_bytes + wire::kLongestPrefix);
    start_connection(std::move(client_), port_.service);
  }

  // Answers a request for /v1/request, and tells whether the connection may carry another.
  Awaitable<bool> serve_route(std::optional<Problem> problem) {
    RequestRoute route(port_.service, reader_, port_.uses_tls);
    admit(route, problem);
    co_await read_body(route);
    const bool keeps_alive = co_await respond(route);
    if (!socket_->is_open()) co_return false;
    // Between requests nobody is charged for the connection, so only a dealer's keeps its place.
    if (route.grant() == nullptr || !route.grant()->is_dealer())
      client_.registry.dismiss(client_.registration);
    co_return keeps_alive;
  }

  void admit(RequestRoute& route, const std::optional<Problem>& problem) {
    if (problem) {
      route.refuse(make_refusal(problem->code, problem->reason));
    } else if (client_.registration.is_over_limit) {
      route.refuse(make_refusal(v1::CODE_TOO_MANY_CONNECTIONS, client_.registry.why_full(), {},
                                static_cast<double>(client_.registry.capacity())),
                   503);
    } else {
      route.admit(as_strand(client_.executor()), [this, &route] { on_change(route); });
    }
    if (route.grant() == nullptr) return;
    client_.registry.admit(client_.registration);
    if (!route.grant()->subject.empty())
      client_.name += " (subject \"" + route.grant()->subject + "\")";
  }

  void on_change(const RequestRoute& route) {
    if (const auto eviction = route.eviction()) {
      socket_->log_disconnect(eviction->message());
      socket_->close();
    }
    socket_->wake();
  }

  // Gives the route the body as it comes, until the route has sent the request on or refused it.
  Awaitable<> read_body(RequestRoute& route) {
    feed(route);
    if (!route.needs_body()) co_return;
    if (route.expects_continue()) co_await socket_->write(kContinue);
    socket_->start_reading(port_.service.limits().silence_milliseconds);
    while (socket_->is_open() && route.needs_body()) {
      reader_.append(co_await socket_->read());
      if (socket_->is_open()) feed(route);
    }
  }

  void feed(RequestRoute& route) {
    if (!route.needs_body()) return;
    if (client_.registry.is_stopping()) {
      route.refuse(make_refusal(v1::CODE_SHUTTING_DOWN, "the server is stopping"));
    } else if (socket_->has_timed_out()) {
      route.refuse(make_refusal(v1::CODE_TIMED_OUT, socket_->why_timed_out()));
    } else {
      route.read_body();
    }
  }

  // Waits for the route's page and writes it. Tells whether the connection may carry another
  // request.
  Awaitable<bool> respond(RequestRoute& route) {
    std::optional<Page> page;
    while (socket_->is_open()) {
      page = route.take_page();
      if (page) break;
      co_await socket_->wait();
    }
    if (!page) co_return false;

    const std::optional<v1::Refusal>& refusal = route.refusal();
    if (refusal && refusal->code() != v1::CODE_SHUTTING_DOWN)
      socket_->log_disconnect(refusal->message());
    const HttpRequest& request = reader_.request();
    const bool may_go_on = !refusal && !client_.registry.is_stopping();
    const ResponseOptions options{.has_body = request.method() != http::verb::head,
                                  .keeps_alive = may_go_on && request.keep_alive()};
    is_limited_ = page->status == 429;
    const std::string response = encode_response(*page, options);
    page.reset();
    co_await socket_->write(response);
    co_return options.keeps_alive;
  }

  Awaitable<> wait_for_next_request() {
    reader_.start_next();
    client_.name = address_;
    if (is_limited_) {
      Timer pause(client_.executor(), kPauseWhenLimited);
      ErrorCode error;
      co_await pause.async_wait(into(error));
    }
    if (!reader_.has_input()) reader_.append(co_await socket_->read_when_idle());
    socket_->start_reading(port_.service.limits().hello_milliseconds);
  }

  Page refuse(unsigned status, const std::string& reason) {
    socket_->log_disconnect(reason);
    return {status, reason + '\n'};
  }

  // Every member is used on the socket's strand alone.
  const HttpPort& port_;
  const std::shared_ptr<HttpSocket> socket_;
  ClientSocket& client_;
  // This is the socket's own address. The log adds what each request says of its sender.
  const std::string address_;
  HttpReader reader_;
  // The last request was answered with 429.
  bool is_limited_ = false;
};

Awaitable<> serve_http(ClientSocket client, const HttpPort& port) {
  HttpConnection connection(std::move(client), port);
  co_await connection.serve();
}

}  // namespace

void start_http(ClientSocket client, const HttpPort& port) {
  BAIZE_ASSERT(client.is_open() && client.executor().running_in_this_thread());
  const Executor strand = client.executor();
  spawn(strand, serve_http(std::move(client), port));
}

}  // namespace baize::net
