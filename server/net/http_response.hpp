#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace baize::net {

// What an HTTP request is answered with.
struct Page {
  unsigned status = 200;
  std::string body;
  std::string_view type = "text/plain; charset=utf-8";
  // The page's Content-Security-Policy.
  std::string policy = "default-src 'none'";
  // The names and values of any further fields of the header.
  std::vector<std::pair<std::string_view, std::string>> fields{};
};

// This tells a client that sent `Expect: 100-continue` to go on and send its body.
inline constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

struct ResponseOptions {
  // This is false for the answer to a HEAD.
  bool has_body = true;
  bool keeps_alive = false;
};

// Gives the bytes of the response that carries the page.
std::string encode_response(const Page& page, ResponseOptions options);

}  // namespace baize::net
