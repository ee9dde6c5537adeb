#include "net/owner_url.hpp"

namespace baize::net {

std::optional<std::string> owner_url(const v1::Node& owner, std::string_view path, bool is_secure) {
  if (!owner.http_address().empty())
    return (is_secure ? "https://" : "http://") + owner.http_address() + std::string(path);

  // So wss://game.example/node-1/ws becomes https://game.example/node-1/v1/request.
  std::string_view url = owner.websocket_url();
  if (!url.ends_with("/ws") || !url.starts_with(is_secure ? "wss://" : "ws")) return std::nullopt;
  url.remove_prefix(std::string_view("ws").size());
  url.remove_suffix(std::string_view("/ws").size());
  return "http" + std::string(url) + std::string(path);
}

}  // namespace baize::net
