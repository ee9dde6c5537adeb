#pragma once

#include <cstdint>
#include <limits>

#include "geometry/shapes.hpp"

namespace baize::coverage {

using geometry::Circle;
using geometry::Point;
using geometry::Rect;

// A chip's place in its pile, from 0 at the bottom. It holds until the pile is compacted. Slots
// index arrays and are compared in the innermost loops, so they are plain integers.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = std::numeric_limits<Slot>::max();

enum class State : std::uint8_t { kRemoved, kExposed, kPartial, kCovered };

constexpr bool is_visible(State state) {
  return state == State::kExposed || state == State::kPartial;
}

struct Transition {
  Slot slot = 0;
  State from = State::kRemoved;
  State to = State::kRemoved;
};

}  // namespace baize::coverage
