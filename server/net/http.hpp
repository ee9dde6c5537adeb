#pragma once

#include <cstddef>
#include <optional>

#include "net/client_socket.hpp"
#include "net/origins.hpp"

namespace baize::service {
class Service;
}

namespace baize::net {

class Routes;

// What the connections of one HTTP port share. It must outlive them. It is constant once the server
// runs, so any thread may read it.
struct HttpPort {
  service::Service& service;
  const Routes& routes;
  std::size_t header_bytes = 0;
  // A port with no origin policy serves no WebSocket, no inspector and no /v1/request.
  std::optional<OriginPolicy> origins;
  bool serves_metrics = false;
  bool refuses_proxies = false;
  bool uses_tls = false;
};

// Answers any number of requests for /v1/request. After any other request it closes, or upgrades
// the socket to a WebSocket and passes it to `start_connection`. Call it on the socket's strand.
void start_http(ClientSocket client, const HttpPort& port);

}  // namespace baize::net
