#pragma once

#include <cstdint>
#include <vector>

#include "coverage/pile.hpp"
#include "table/change.hpp"
#include "table/contents.hpp"
#include "table/draw_budgets.hpp"
#include "table/plan.hpp"
#include "table/stakes.hpp"
#include "table/tally.hpp"
#include "table/totals.hpp"

namespace baize::table {

// One table, as a deterministic state machine with no I/O and no clock. One thread at a time may
// use it, even through its const members.
//
//   Command --check()--> Plan --run()--> Change
class Table {
 public:
  Table();
  // Derives the chips' states, their zones and the totals. It checks no limit, so that a table
  // which was filled under higher limits still loads.
  explicit Table(Contents contents);

  // Carries out a plan that was made for the table as it stands. This cannot fail.
  Change run(Plan&& plan, Milliseconds time);

  // This counts the commands that have run.
  std::uint64_t sequence() const { return sequence_; }
  const Chips& chips() const { return chips_; }
  const coverage::Pile& pile() const { return pile_; }
  const Zones& zones() const { return zones_; }
  const Game& game() const { return game_; }
  const Tally& tally() const { return tally_; }
  const Stakes& stakes() const { return stakes_; }

  PlacedChip placed(Slot slot) const {
    return {chips_[slot], pile_.circle(slot), pile_.state(slot)};
  }
  // Gives the slots of all chips, bottom first.
  std::vector<Slot> slots() const;
  // Lists all the stakes.
  OwnerTotals totals() const;

 private:
  class Run;

  void rebuild_draw_budgets();

  std::uint64_t sequence_ = 0;
  // These two keep each chip under the same slot.
  Chips chips_;
  coverage::Pile pile_;
  Zones zones_;
  Game game_;
  Tally tally_;
  Stakes stakes_;
  DrawBudgets draw_budgets_;
  // This is empty between commands. It is a member so that a drop need not allocate it.
  std::vector<coverage::Transition> transitions_;
};

}  // namespace baize::table
