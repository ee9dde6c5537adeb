#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"
#include "net/http_reader.hpp"
#include "net/http_response.hpp"
#include "service/sessions/exchange.hpp"

namespace baize::net {

inline constexpr std::string_view kRequestPath = "/v1/request";

// Answers one HTTP request for /v1/request, whose body is a Request, with a page whose body is a
// Reply. It has no socket: the connection feeds the reader and calls these in turn.
//
//   admit      looks at the header alone, so a stranger's body is never read
//   read_body  is called until `needs_body` is false, and sends the request on once it is whole
//   take_page  gives the answer, when there is one
//
// Any step may refuse the request, and so may the connection. Use it on the connection's strand.
class RequestRoute {
 public:
  // The reader must outlive the route, and stay on this request. `uses_tls` is about the socket.
  RequestRoute(service::Service& service, HttpReader& reader, bool uses_tls);

  // The route calls `on_change` when `take_page` or `eviction` may have something new to give.
  void admit(std::shared_ptr<service::Strand> strand, service::Task on_change);
  void read_body();
  // Refuses a request that has not been sent on. The status is the code's own unless one is given.
  void refuse(v1::Refusal refusal, std::optional<unsigned> status = std::nullopt);
  std::optional<Page> take_page();

  bool needs_body() const { return !is_sent_ && !refusal_; }
  // Tells whether the client waits for kContinue before it sends its body.
  bool expects_continue() const;
  // This is null unless the token was accepted.
  const service::Grant* grant() const { return exchange_ ? &exchange_->grant() : nullptr; }
  // This is set if the request was refused before it was sent on. The rest of it may be unread, so
  // the connection must close after the page.
  const std::optional<v1::Refusal>& refusal() const { return refusal_; }
  // This is set if the server needs the connection to close at once, with or without its page.
  std::optional<v1::Refusal> eviction() const;

 private:
  enum class Format : std::uint8_t { kJson, kBinary };

  void decode(v1::Request& request);
  Page make_page(v1::Reply reply);

  service::Service& service_;
  HttpReader& reader_;
  // The client has used TLS, either to this server or to a proxy in front of it.
  const bool is_secure_;
  // This is empty if the Content-Type is not one that the route takes.
  std::optional<Format> format_;
  std::optional<service::Exchange> exchange_;
  bool is_sent_ = false;
  std::optional<v1::Refusal> refusal_;
  std::optional<unsigned> status_;
};

}  // namespace baize::net
