#pragma once

#include <cstddef>

namespace baize::net {

// Raises this process's limit on file descriptors as far as it may. Gives how many connections,
// up to `wanted`, then leave the store enough of them. Throws StartError if that is none.
std::size_t make_room_for_connections(std::size_t wanted);

}  // namespace baize::net
