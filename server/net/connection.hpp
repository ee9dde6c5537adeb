#pragma once

#include <memory>

#include "net/roster.hpp"
#include "net/stream.hpp"

namespace baize::service {
class Service;
}

namespace baize::net {

// Carries bytes between a stream and a peer of its own, until either is done.
void start_connection(std::unique_ptr<Stream> stream, service::Service& service, Roster& roster);

}  // namespace baize::net
