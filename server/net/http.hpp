#pragma once

#include <cstddef>

#include "net/guest.hpp"
#include "net/origins.hpp"

namespace baize::service {
class Service;
}

namespace baize::net {

class Site;

// What the connections of the HTTP port share. It must outlive them.
struct HttpPort {
  service::Service& service;
  const Site& site;
  OriginRule origins;
  std::size_t header_bytes = 0;
};

// Answers one HTTP request and closes, or hands a WebSocket on to a peer. Call it on the guest's
// strand.
void start_http(Guest guest, const HttpPort& port);

}  // namespace baize::net
