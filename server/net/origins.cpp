#include "net/origins.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/address.hpp>

#include <algorithm>
#include <utility>

namespace baize::net {
namespace {

constexpr std::string_view kAfterScheme = "://";

std::string in_lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

// The host and port of an origin.
std::string_view authority_of(std::string_view origin) {
  const std::size_t gap = origin.find(kAfterScheme);
  return gap == std::string_view::npos ? "" : origin.substr(gap + kAfterScheme.size());
}

bool names_loopback(const std::string& authority) {
  const std::string host = authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                                      : authority.substr(0, authority.find(':'));
  boost::system::error_code error;
  const auto address = boost::asio::ip::make_address(host, error);
  return error ? host == "localhost" : address.is_loopback();
}

}  // namespace

std::optional<std::string> parse_origin(std::string_view text) {
  std::string origin = in_lower_case(text);
  if (origin.ends_with('/')) origin.pop_back();
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.erase(origin.rfind(':'));
  }
  const std::string_view authority = authority_of(origin);
  if (authority.empty() || origin.starts_with(kAfterScheme) ||
      authority.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._:[]") !=
          std::string_view::npos) {
    return std::nullopt;
  }
  return origin;
}

OriginRule::OriginRule(bool has_secret, std::vector<std::string> allowed)
    : has_secret_(has_secret), allowed_(std::move(allowed)) {}

std::optional<std::string> OriginRule::objection(std::string_view host,
                                                 std::string_view origin) const {
  const std::string its_host = in_lower_case(host);
  if (!has_secret_ && !host.empty() && !is_own_host(its_host)) {
    return "a server with no secret answers only under localhost or a loopback address; add "
           "--secret-file, or name this site in --allowed-origins";
  }
  // A token is never sent unasked, as a cookie is, so a foreign page gains nothing.
  if (origin.empty() || (has_secret_ && allowed_.empty())) return std::nullopt;
  const std::optional<std::string> its_origin = parse_origin(origin);
  if (its_origin && (authority_of(*its_origin) == its_host ||
                     std::ranges::find(allowed_, *its_origin) != allowed_.end())) {
    return std::nullopt;
  }
  return "the page's origin is not among --allowed-origins";
}

bool OriginRule::is_own_host(const std::string& host) const {
  return names_loopback(host) || std::ranges::any_of(allowed_, [&host](const std::string& origin) {
           return authority_of(origin) == host;
         });
}

}  // namespace baize::net
