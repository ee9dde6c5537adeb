#pragma once

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "coverage/state.hpp"
#include "geometry/shapes.hpp"
#include "table/allowances.hpp"
#include "table/chips.hpp"
#include "table/game.hpp"
#include "table/totals.hpp"
#include "table/zones.hpp"

namespace baize::table {

// A chip together with what the pile knows of it.
struct PlacedChip {
  Chip chip;
  geometry::Circle circle;
  coverage::State state;
};

// A chip that was moved or dropped. Its contacts are kept from the check, which had to find them.
struct LandedChip : PlacedChip {
  ZoneContacts contacts;
};

// What is told of a command besides its effect, to its sender and to the round's record.
struct Report {
  struct EarlierAllowance {
    Allowance allowance;
    std::uint64_t stake;
  };

  // If the command asked for them, these are the stakes that it changed, in zones and on the table.
  OwnerTotals stakes;
  OwnerTotals table_stakes;
  // These are the allowances that its grants replaced.
  std::vector<EarlierAllowance> earlier_allowances;
  // These are listed only if the context asks for them.
  StakeDeltas stake_deltas;
};

// The net effect of one command. Its reply, its journal entry and its update are all made from
// this. Labels and zone numbers refer to the table as the command left it, so read a change before
// the next command runs. The inline capacities are enough for an ordinary bet.
struct Change {
  struct Burial {
    std::uint64_t id;
    // This is the id of the chip whose drop or move covered it.
    std::uint64_t by;
  };
  struct ZoneTotal {
    ZoneNumber zone;
    Total total;
  };

  std::uint64_t sequence = 0;
  Milliseconds time = 0;
  std::string_view note;

  // Every chip was removed. `removed` is then empty.
  bool cleared = false;
  // The table is to be deleted. `cleared` is set too.
  bool deleted = false;
  std::vector<std::uint64_t> removed;
  // These sum up the chips that were removed or cleared.
  OwnerTotals removed_totals;

  // These three hold chips in the state that they have after the whole command.
  std::vector<PlacedChip> uncovered;
  std::vector<LandedChip> moved;
  boost::container::small_vector<LandedChip, 1> dropped;

  // These two hold the ids of chips that were visible before and have a new visible state.
  std::vector<std::uint64_t> exposed;
  boost::container::small_vector<std::uint64_t, 8> partial;
  // The burials are in the order in which they happened.
  boost::container::small_vector<Burial, 8> covered;

  std::vector<ZoneNumber> zones_removed;
  std::vector<ZoneNumber> zones_set;
  // These chips have a new zone or new contacts, because the zones changed.
  std::vector<PlacedChip> reassigned;
  // These are the new totals of the zones whose totals changed.
  boost::container::small_vector<ZoneTotal, 2> totals;

  bool has_new_settings = false;
  // This is set if the round changed.
  std::optional<Round> round;
  // These allowances were granted or have fallen. Those that lapsed are not listed.
  std::vector<Allowance> allowances;

  Report report;
};

}  // namespace baize::table
