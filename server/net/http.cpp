#include "net/http.hpp"

#include <boost/beast/websocket/rfc6455.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "net/connection.hpp"
#include "net/http_reader.hpp"
#include "net/http_response.hpp"
#include "net/proxy.hpp"
#include "net/request_route.hpp"
#include "net/routes.hpp"
#include "net/websocket.hpp"

namespace baize::net {
namespace {

namespace http = boost::beast::http;
using codec::make_refusal;

constexpr std::string_view kWebSocketPath = "/ws";

// The read buffer is small, so that an idle connection is cheap. It grows while a body is read.
constexpr std::size_t kHeaderReadBytes = kKibibyte;
constexpr std::size_t kBodyReadBytes = 16 * kKibibyte;

// Refusing costs something too, so a connection is not read for this long after a status of 429.
constexpr Milliseconds kPauseWhenLimited = 5;

// Serves the HTTP requests of one socket, one at a time. Two coroutines do the work: one reads and
// answers, and one enforces deadlines. Each holds a `Self`, which keeps the connection alive.
//
// No text of a request is logged, nor any of its header echoed, since a careless client puts its
// token there.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  using Self = std::shared_ptr<HttpConnection>;

  HttpConnection(ClientSocket client, const HttpPort& port)
      : client_(std::move(client)),
        address_(client_.name),
        port_(port),
        limits_(port.service.limits()),
        deadline_timer_(client_.executor(), Timer::time_point::max()),
        route_changed_(client_.executor(), Timer::time_point::max()),
        reader_(port.header_bytes) {}

  void start() {
    enter(Phase::kHandshake, limits_.hello_milliseconds);
    client_.send_notices_to(weak_from_this());
    spawn(client_.executor(), enforce_deadlines(shared_from_this()));
    spawn(client_.executor(), serve(shared_from_this()));
  }

  void on_notice(ConnectionRegistry::Notice notice) {
    if (!client_.is_open()) return;
    if (notice == ConnectionRegistry::Notice::kEvict) {
      if (phase_ != Phase::kLingering) log_disconnect(client_.registry.why_full());
      close();
      return;
    }
    is_stopping_ = true;
    if (phase_ == Phase::kIdle) close();
    if (phase_ != Phase::kWaiting) set_deadline(std::min(deadline_, time_after(kLinger)));
  }

 private:
  enum class Phase : std::uint8_t {
    kHandshake,
    // A request has been answered, and nothing of the next one has come.
    kIdle,
    kReading,
    kTimedOut,
    // The service has the request. This has no deadline, since the service always replies.
    kWaiting,
    kWriting,
    kLingering,
  };

  // Why a request is refused on its header. /v1/request answers with the code, and every other path
  // with the status.
  struct Problem {
    unsigned status;
    v1::Code code;
    std::string reason;
  };

  Awaitable<> serve(Self /*self*/) {
    ErrorCode error;
    co_await client_.stream->handshake(error);
    if (error && client_.is_open()) client_.log_failed_handshake(error);
    if (error) close();
    phase_ = Phase::kReading;
    while (client_.is_open()) {
      const bool keeps_alive = co_await serve_request();
      if (!keeps_alive) break;
      co_await wait_for_next_request();
    }
    if (client_.is_open()) co_await linger();
    close();
  }

  // Reads and answers one request, and tells whether the connection may carry another.
  Awaitable<bool> serve_request() {
    const std::optional<Problem> problem = co_await read_header();
    if (!client_.is_open()) co_return false;
    if (port_.origins && reader_.path() == kRequestPath) co_return co_await serve_route(problem);

    const bool has_body = reader_.request().method() != http::verb::head;
    const std::optional<Page> page = problem ? refuse(problem->status, problem->reason) : answer();
    if (!page) co_return false;
    const std::string response = encode_response(*page, {.has_body = has_body});
    co_await write(response);
    co_return false;
  }

  // Returns nothing if the header is in order, or if the client has left.
  Awaitable<std::optional<Problem>> read_header() {
    HttpReader::Status status = reader_.read_header();
    while (status == HttpReader::Status::kIncomplete) {
      co_await read();
      if (!client_.is_open()) co_return std::nullopt;
      if (phase_ == Phase::kTimedOut)
        co_return Problem{408, v1::CODE_TIMED_OUT, why_timed_out(limits_.hello_milliseconds)};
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
    client_.stream = make_websocket_stream(std::move(client_.stream), std::move(reader_.request()),
                                           limits_.frame_bytes + wire::kLongestPrefix);
    start_connection(std::move(client_), port_.service);
  }

  // Answers a request for /v1/request, and tells whether the connection may carry another.
  Awaitable<bool> serve_route(std::optional<Problem> problem) {
    RequestRoute route(port_.service, reader_, port_.uses_tls);
    admit(route, problem);
    co_await read_body(route);
    const bool keeps_alive = co_await respond(route);
    if (!client_.is_open()) co_return false;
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
      log_disconnect(eviction->message());
      close();
    }
    route_changed_.cancel();
  }

  // Gives the route the body as it comes, until the route has sent the request on or refused it.
  Awaitable<> read_body(RequestRoute& route) {
    feed(route);
    if (!route.needs_body()) co_return;
    if (route.expects_continue()) co_await write(kContinue);
    enter(Phase::kReading, limits_.silence_milliseconds);
    while (client_.is_open() && route.needs_body()) {
      const std::size_t count = co_await read();
      if (count == buffer_.size()) buffer_.resize(kBodyReadBytes);
      if (client_.is_open()) feed(route);
    }
    if (buffer_.size() != kHeaderReadBytes) buffer_ = std::vector<char>(kHeaderReadBytes);
  }

  void feed(RequestRoute& route) {
    if (!route.needs_body()) return;
    // The registry is asked, because a new connection may not have had its notice yet.
    if (client_.registry.is_stopping()) {
      route.refuse(make_refusal(v1::CODE_SHUTTING_DOWN, "the server is stopping"));
    } else if (phase_ == Phase::kTimedOut) {
      route.refuse(make_refusal(v1::CODE_TIMED_OUT, why_timed_out(limits_.silence_milliseconds)));
    } else {
      route.read_body();
    }
  }

  // Waits for the route's page and writes it. Tells whether the connection may carry another
  // request.
  Awaitable<bool> respond(RequestRoute& route) {
    phase_ = Phase::kWaiting;
    set_deadline(Timer::time_point::max());
    std::optional<Page> page;
    while (client_.is_open() && !(page = route.take_page())) {
      ErrorCode error;
      co_await route_changed_.async_wait(into(error));
    }
    if (!page) co_return false;

    const std::optional<v1::Refusal>& refusal = route.refusal();
    if (refusal && refusal->code() != v1::CODE_SHUTTING_DOWN) log_disconnect(refusal->message());
    const HttpRequest& request = reader_.request();
    const ResponseOptions options{.has_body = request.method() != http::verb::head,
                                  .keeps_alive = !refusal && !is_stopping_ && request.keep_alive()};
    is_limited_ = page->status == 429;
    const std::string response = encode_response(*page, options);
    page.reset();
    co_await write(response);
    co_return options.keeps_alive;
  }

  Awaitable<> wait_for_next_request() {
    reader_.start_next();
    client_.name = address_;
    if (is_limited_) {
      Timer pause(client_.executor(), time_after(kPauseWhenLimited));
      ErrorCode error;
      co_await pause.async_wait(into(error));
    }
    if (client_.is_open() && !reader_.has_input()) {
      enter(Phase::kIdle, limits_.silence_milliseconds);
      co_await read();
    }
    enter(Phase::kReading, limits_.hello_milliseconds);
  }

  // Gives the reader what comes next, and says how much that was. Closes if the client has left.
  Awaitable<std::size_t> read() {
    ErrorCode error;
    const std::size_t count = co_await client_.stream->read_some(asio::buffer(buffer_), error);
    if (error && phase_ != Phase::kTimedOut) close();
    reader_.append({buffer_.data(), count});
    co_return count;
  }

  Awaitable<> write(std::string_view bytes) {
    enter(Phase::kWriting, limits_.write_milliseconds);
    for (asio::const_buffer left = asio::buffer(bytes); left.size() != 0 && client_.is_open();) {
      ErrorCode error;
      left += co_await client_.stream->write_some(left, error);
      if (error) close();
    }
  }

  Awaitable<> linger() {
    enter(Phase::kLingering, kLinger);
    co_await client_.stream->finish();
    ErrorCode error;
    while (!error) co_await client_.stream->read_some(asio::buffer(buffer_), error);
  }

  Awaitable<> enforce_deadlines(Self /*self*/) {
    ErrorCode error;
    while (client_.is_open()) {
      if (Timer::clock_type::now() < deadline_) {
        deadline_timer_.expires_at(deadline_);
        co_await deadline_timer_.async_wait(into(error));
      } else if (phase_ == Phase::kReading && !is_stopping_) {
        enter(Phase::kTimedOut, kLinger);
        client_.stream->socket().cancel(error);
      } else {
        if (phase_ == Phase::kHandshake && !is_stopping_)
          log_disconnect(why_timed_out(limits_.hello_milliseconds));
        close();
      }
    }
  }

  // Starts a phase that may last for `time`.
  void enter(Phase phase, Milliseconds time) {
    phase_ = phase;
    set_deadline(time_after(is_stopping_ ? std::min(time, kLinger) : time));
  }

  // A timer that would fire too early is left alone, since nearly every deadline is put off again.
  void set_deadline(Timer::time_point deadline) {
    deadline_ = deadline;
    if (deadline < deadline_timer_.expiry()) deadline_timer_.cancel();
  }

  static Timer::time_point time_after(Milliseconds time) {
    return Timer::clock_type::now() + std::chrono::milliseconds(time);
  }

  static std::string why_timed_out(Milliseconds limit) {
    return "no whole HTTP request came within " + std::to_string(limit) + " ms";
  }

  Page refuse(unsigned status, const std::string& reason) {
    log_disconnect(reason);
    return {status, reason + '\n'};
  }

  void log_disconnect(const std::string& reason) {
    if (client_.is_open()) client_.disconnect_log.add(client_.name, reason);
  }

  void close() {
    client_.close();
    deadline_timer_.cancel();
    route_changed_.cancel();
  }

  // Every member is used on the socket's strand alone.
  ClientSocket client_;
  // This is the socket's own address. The log adds what each request says of its sender.
  const std::string address_;
  const HttpPort& port_;
  const Limits& limits_;

  Phase phase_ = Phase::kHandshake;
  Timer::time_point deadline_;
  Timer deadline_timer_;
  // This timer never expires. It acts as a signal: cancelling it wakes the coroutine.
  Timer route_changed_;
  bool is_stopping_ = false;
  // The last request was answered with 429.
  bool is_limited_ = false;

  std::vector<char> buffer_ = std::vector<char>(kHeaderReadBytes);
  HttpReader reader_;
};

}  // namespace

void start_http(ClientSocket client, const HttpPort& port) {
  BAIZE_ASSERT(client.is_open() && client.executor().running_in_this_thread());
  std::make_shared<HttpConnection>(std::move(client), port)->start();
}

}  // namespace baize::net
