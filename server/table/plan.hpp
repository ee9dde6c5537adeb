#pragma once

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "coverage/repair.hpp"
#include "geometry/shapes.hpp"
#include "table/chips.hpp"
#include "table/game.hpp"
#include "table/zones.hpp"

namespace baize::table {

// A command that has passed every check. Running it cannot fail. It holds for the table as it
// stood, and points into its request.
struct Plan {
  struct Move {
    Slot slot;
    geometry::Circle circle;
  };
  struct Drop {
    geometry::Circle circle;
    std::uint64_t value;
    std::string_view owner;
    std::string_view tag;
    // The zone that it was thrown into, whose budget may override the spot.
    ZoneNumber thrown_into;
  };
  struct ZoneEdit {
    Zones zones;
    // Of the zones that were set or removed.
    std::vector<ZoneNumber> numbers;
  };

  bool clears = false;
  std::vector<Slot> removed;
  std::vector<Move> moves;
  // For the removed and the moved chips together.
  std::optional<coverage::Repair> repair;
  boost::container::small_vector<Drop, 1> drops;
  std::optional<ZoneEdit> zone_edit;
  std::optional<Settings> settings;
  // The round after the command, if it changes.
  std::optional<Round> round;
};

}  // namespace baize::table
