#include "net/http_response.hpp"

#include <boost/beast/http/status.hpp>

namespace baize::net {

std::string encode_response(const Page& page, ResponseOptions options) {
  namespace http = boost::beast::http;
  std::string text = "HTTP/1.1 " + std::to_string(page.status) + ' ';
  text.append(http::obsolete_reason(http::int_to_status(page.status))).append("\r\n");
  const auto add_field = [&text](std::string_view name, std::string_view value) {
    text.append(name).append(": ").append(value).append("\r\n");
  };
  add_field("Content-Type", page.type);
  add_field("Cache-Control", "no-store");
  add_field("X-Content-Type-Options", "nosniff");
  add_field("Content-Security-Policy", page.policy);
  for (const auto& [name, value] : page.fields) add_field(name, value);
  // A client of HTTP/1.0 keeps the connection only if it is told to.
  add_field("Connection", options.keeps_alive ? "keep-alive" : "close");
  add_field("Content-Length", std::to_string(page.body.size()));
  text += "\r\n";
  if (options.has_body) text += page.body;
  return text;
}

}  // namespace baize::net
