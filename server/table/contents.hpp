#pragma once

#include <cstdint>
#include <vector>

#include "geometry/shapes.hpp"
#include "table/chips.hpp"
#include "table/game.hpp"
#include "table/zones.hpp"

namespace baize::table {

// All that a table is, without what can be derived from it: coverage, contacts and totals.
struct Contents {
  std::uint64_t sequence = 0;
  Chips chips;
  // By slot.
  std::vector<geometry::Circle> circles;
  Zones zones;
  Game game;

  void compact() {
    Slot kept = 0;
    for (Slot slot = 0; slot < chips.slots(); ++slot) {
      if (!chips[slot].is_removed) circles[kept++] = circles[slot];
    }
    circles.resize(kept);
    chips.compact();
  }
};

}  // namespace baize::table
