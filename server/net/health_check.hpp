#pragma once

#include "baize/wire/address.hpp"

namespace baize::net {

// Asks the server that listens on `http` for /readyz. Unless it is ready, throws
// std::runtime_error with one line that says why, within a few seconds.
void check_health(const wire::Address& http, bool has_tls);

}  // namespace baize::net
