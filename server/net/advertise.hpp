#pragma once

#include <optional>

#include "baize/wire/address.hpp"
#include "net/server.hpp"
#include "store/cluster.hpp"

namespace baize::net {

// Where other nodes send this one's clients, given the addresses that it has bound.
store::Node advertised(const ServerOptions& options, const wire::Address& bound,
                       const std::optional<wire::Address>& bound_http);

}  // namespace baize::net
