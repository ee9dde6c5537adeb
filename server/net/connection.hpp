#pragma once

#include "net/guest.hpp"

namespace baize::service {
class Service;
}

namespace baize::net {

// Shakes hands, then carries bytes between the guest and a peer of its own, until either is done.
// Call it on the guest's strand.
void start_connection(Guest guest, service::Service& service);

}  // namespace baize::net
