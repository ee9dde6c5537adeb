#pragma once

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/work_meter.hpp"
#include "coverage/repair.hpp"
#include "table/change.hpp"
#include "table/chips.hpp"
#include "table/game.hpp"
#include "table/zones.hpp"

namespace baize::table {

// A command that has passed every check, so that running it cannot fail. A plan holds only for the
// table as it stood, and its texts point into its request.
struct Plan {
  struct Move {
    Slot slot;
    Landing landing;
  };
  struct Drop {
    Landing landing;
    std::uint64_t value;
    std::string_view owner;
    std::string_view tag;
    // If the chip was thrown, its zone's draw budget may override the landing.
    bool is_thrown;
  };
  struct ZoneEdit {
    // These are all the zones after the command.
    Zones zones;
    // These are the zones that it sets or removes.
    std::vector<ZoneNumber> numbers;
  };

  bool clears = false;
  bool deletes = false;
  std::vector<Slot> removed;
  std::vector<Move> moves;
  // This says what comes to light when the removed and the moved chips are lifted together.
  std::optional<coverage::Repair> repair;
  boost::container::small_vector<Drop, 1> drops;
  std::optional<ZoneEdit> zone_edit;
  std::optional<Settings> settings;
  // This is the round after the command, if it changes.
  std::optional<Round> round;
  // These are set after the round has changed.
  std::vector<Allowance> allowances;
  Report report;
  // The report needs the stakes' deltas, and only running the command will show them.
  bool compares_stakes = false;
  std::string_view note;
  // For a player's command, this counts the work that only running it reveals.
  WorkMeter* work = nullptr;
};

}  // namespace baize::table
