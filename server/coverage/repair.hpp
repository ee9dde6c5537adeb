#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "coverage/archive.hpp"
#include "coverage/picture.hpp"
#include "coverage/state.hpp"

namespace baize::coverage {

// A removal, worked out on the side.
struct Repair {
  // Sorted.
  std::vector<Slot> removed;
  Patch patch;
};

// Finds what shows through the gaps that the visible ones of `removed` leave, by filling those gaps
// from the top down. Gives nothing if a chip that comes to light would meet more than `crowd`
// others that show through them.
std::optional<Repair> plan_repair(const Archive& archive, std::span<const State> states,
                                  std::vector<Slot> removed, std::size_t crowd);

}  // namespace baize::coverage
