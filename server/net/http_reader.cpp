#include "net/http_reader.hpp"

#include <boost/beast/core/string.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/assert.hpp"

namespace baize::net {
namespace {

namespace http = boost::beast::http;

// A chunk of one byte takes six with its framing. More than that can only be padding.
constexpr std::size_t kMaxChunkedGrowth = 6;

// Beast takes a request with any other encoding to have no body. A proxy might not agree, and would
// then pass a body on that this server reads as the next request.
bool has_known_encoding(const HttpRequest& request) {
  const std::size_t count = request.count(http::field::transfer_encoding);
  return count == 0 ||
         (count == 1 && boost::beast::iequals(request[http::field::transfer_encoding], "chunked"));
}

}  // namespace

void HttpReader::start_next() {
  parser_.emplace();
  parser_->header_limit(static_cast<std::uint32_t>(header_bytes_));
  // `read_body` enforces the real limit.
  parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
  header_taken_ = 0;
  body_taken_ = 0;
  input_.shrink_to_fit();
}

HttpReader::Status HttpReader::read_header() {
  BAIZE_ASSERT(!parser_->is_header_done());
  if (input_.empty()) return Status::kIncomplete;
  const std::size_t room = header_bytes_ - header_taken_;
  const bool is_last_chance = input_.size() >= room;
  boost::system::error_code error;
  const std::size_t taken = parser_->put(boost::asio::buffer(input_, room), error);
  input_.erase(0, taken);
  header_taken_ += taken;
  if (error == http::error::header_limit) return Status::kTooLarge;
  if (error && error != http::error::need_more) return malformed(error.message());
  if (!parser_->is_header_done()) return is_last_chance ? Status::kTooLarge : Status::kIncomplete;
  if (!has_known_encoding(request())) return malformed("the only Transfer-Encoding is chunked");
  return Status::kComplete;
}

HttpReader::Status HttpReader::read_body(std::size_t max_bytes) {
  BAIZE_ASSERT(parser_->is_header_done());
  if (parser_->content_length().value_or(0) > max_bytes) return Status::kTooLarge;
  // Beast counts this limit down as chunks come, and refuses a chunk by its stated size.
  if (body_taken_ == 0) parser_->body_limit(max_bytes);

  boost::system::error_code error;
  std::size_t taken = 0;
  while (!error && !is_done() && taken < input_.size())
    taken += parser_->put(boost::asio::buffer(input_) + taken, error);
  input_.erase(0, taken);
  body_taken_ += taken;

  if (error == http::error::body_limit) return Status::kTooLarge;
  if (error && error != http::error::need_more) return malformed(error.message());
  if (is_done()) return Status::kComplete;
  // Beast has no limits on the line that starts a chunk, or on the fields after the last chunk.
  if (input_.size() > header_bytes_ || body_taken_ > kMaxChunkedGrowth * max_bytes)
    return malformed("the framing of its chunks is too long");
  return Status::kIncomplete;
}

std::string_view HttpReader::path() const {
  std::string_view target = request().target();
  if (target.empty()) {
    // Beast may leave the first line unread until the whole header has come.
    target = input_;
    target.remove_prefix(std::min(target.find('/'), target.size()));
  }
  return target.substr(0, target.find_first_of("? "));
}

HttpReader::Status HttpReader::malformed(std::string problem) {
  problem_ = "the request is not HTTP/1: " + std::move(problem);
  return Status::kMalformed;
}

}  // namespace baize::net
