#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "baize/v1/requests.pb.h"
#include "baize/v1/watch.pb.h"
#include "coverage/pile.hpp"
#include "table/budgets.hpp"
#include "table/contents.hpp"
#include "table/facts.pb.h"
#include "table/limits.hpp"
#include "table/plan.hpp"
#include "table/tally.hpp"
#include "table/totals.hpp"

namespace baize::table {

// Where running a command writes what it did.
struct Effects {
  v1::Update& update;
  stored::Fact& fact;
  v1::ChangeResult& result;
  // The update was left unfinished once it was sure not to fit a frame.
  bool is_oversized = false;
};

// One table, as a deterministic state machine with no I/O and no clock. `check` in check.hpp turns
// a command into a plan or refuses it, and `run` carries the plan out.
class Table {
 public:
  Table();
  // Derives coverage, assignments and totals. It checks no limit.
  explicit Table(Contents contents);

  void run(Plan plan, std::uint64_t time, const Limits& limits, Effects& effects);

  std::uint64_t sequence() const { return sequence_; }
  const Chips& chips() const { return chips_; }
  const coverage::Pile& pile() const { return pile_; }
  const Zones& zones() const { return zones_; }
  const Game& game() const { return game_; }
  const Tally& tally() const { return tally_; }

  // The slots of all chips, bottom first.
  std::vector<Slot> slots() const;
  const OwnerTotals& totals() const;

 private:
  class Run;

  void rebuild_budgets();

  std::uint64_t sequence_ = 0;
  Chips chips_;
  coverage::Pile pile_;
  Zones zones_;
  Game game_;
  Tally tally_;
  Budgets budgets_;
  // Kept until the next command, so that paging through them sums the table once.
  mutable std::optional<OwnerTotals> totals_;
  // Kept between commands, so that a drop allocates nothing here.
  std::vector<coverage::Transition> transitions_;
};

}  // namespace baize::table
