#pragma once

#include <cstddef>

#include "net/guest.hpp"
#include "service/runtime.hpp"

namespace baize::net {

class Site;

struct HttpLimits {
  std::size_t header_bytes = 0;
  // For the handshake and the whole request.
  service::Milliseconds request_milliseconds = 0;
  service::Milliseconds response_milliseconds = 0;
};

// Answers one HTTP request, and closes. Call it on the guest's strand.
void start_http(Guest guest, const Site& site, const HttpLimits& limits);

}  // namespace baize::net
