#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace baize::net {

// An origin as a browser sends it, such as "https://game.example", or nothing if the text is not
// one. It forgives capitals, a final slash and a default port.
std::optional<std::string> parse_origin(std::string_view text);

// Which web pages may use the HTTP port. With no secret every client is a dealer, so any page that
// the developer's browser opens could otherwise change every table: directly, or by pointing its
// own name at loopback.
class OriginRule {
 public:
  // `allowed` are as parse_origin gives them.
  OriginRule(bool has_secret, std::vector<std::string> allowed);

  // Why a request with these fields is refused, if it is. A missing field is empty.
  std::optional<std::string> objection(std::string_view host, std::string_view origin) const;

 private:
  bool is_own_host(const std::string& host) const;

  bool has_secret_;
  std::vector<std::string> allowed_;
};

}  // namespace baize::net
