#pragma once

#include <boost/beast/http/parser.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "net/http_request.hpp"

namespace baize::net {

// Cuts the bytes of one connection into HTTP requests, within limits on their size. It has no
// socket. A request's body is left unread until it is asked for, so that the header can decide how
// large it may be.
class HttpReader {
 public:
  enum class Status : std::uint8_t { kIncomplete, kComplete, kTooLarge, kMalformed };

  explicit HttpReader(std::size_t header_bytes) : header_bytes_(header_bytes) { start_next(); }

  void append(std::string_view bytes) { input_ += bytes; }

  // Each of these reads as much as has come. After kTooLarge or kMalformed the connection is of no
  // further use, since nobody knows where its next request starts.
  Status read_header();
  Status read_body(std::size_t max_bytes);
  // Forgets a request that has been read in full.
  void start_next();

  // The request, as far as it has been read.
  HttpRequest& request() { return parser_->get(); }
  const HttpRequest& request() const { return parser_->get(); }
  // The request's target without its query. It is known once the first line has come, even if the
  // rest of the header is bad.
  std::string_view path() const;
  // Says what was wrong, after kMalformed. It quotes nothing of the request.
  const std::string& problem() const { return problem_; }

  // Tells whether the whole request has been read, which it may be with its header alone.
  bool is_done() const { return parser_->is_done(); }
  // Tells whether bytes have come that have not been read.
  bool has_input() const { return !input_.empty(); }

 private:
  Status malformed(std::string problem);

  const std::size_t header_bytes_;
  // Beast's parser takes one request alone, so each request gets a new one.
  std::optional<boost::beast::http::request_parser<HttpRequest::body_type>> parser_;
  // This is what the parser has not taken yet.
  std::string input_;
  // These count what the parser has taken, the framing of chunks included.
  std::size_t header_taken_ = 0;
  std::size_t body_taken_ = 0;
  std::string problem_;
};

}  // namespace baize::net
