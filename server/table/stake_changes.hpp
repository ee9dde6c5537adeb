#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "table/context.hpp"
#include "table/plan.hpp"
#include "table/table.hpp"

namespace baize::table {

// One step of a change, such as its third drop.
struct Step {
  // kExempt stands for a dealer's removal or a pick, which no house rule may refuse.
  enum class Kind : std::uint8_t { kDrop, kMove, kOwnRemoval, kExempt };

  Kind kind = Kind::kExempt;
  std::size_t index = 0;

  bool operator<(const Step& other) const {
    return std::pair(kind, index) < std::pair(other.kind, other.index);
  }
};

// What a whole command does to one stake.
struct StakeChange {
  std::string_view owner;
  ZoneNumber zone = kNoZone;
  Total added{};
  Total removed{};
  // This is the part of the removed value that someone other than the owner takes off the table.
  std::uint64_t taken = 0;
  // This is the first step that touches the stake, in the order of Step::Kind.
  Step step{};
  Total before{};
  // This is set if the owner has chips on the table.
  std::optional<Label> label{};
  // This is the owner's allowance before the command. It is set for a stake on the table.
  std::uint64_t allowance = 0;

  Total after() const {
    Total total = before;
    total += added;
    return total -= removed;
  }
  bool is_raised() const { return added.value > removed.value; }
};

// Works out what the plan of a change does to the stakes. It holds until the table changes.
class StakeChanges {
 public:
  StakeChanges(const Table& table, const Plan& plan, const Context& context);
  StakeChanges(const StakeChanges&) = delete;
  StakeChanges& operator=(const StakeChanges&) = delete;

  // Each owner's stake in each zone, by owner and then zone number.
  std::span<const StakeChange> in_zones() const { return {in_zones_.data(), in_zones_.size()}; }
  // Each owner's stake on the table, by owner. These have no zone.
  std::span<const StakeChange> on_table() const { return {on_table_.data(), on_table_.size()}; }
  // All owners' stakes in each zone, by zone number. These have no owner.
  std::span<const StakeChange> of_zones() const { return {of_zones_.data(), of_zones_.size()}; }
  // All owners' stakes on the table.
  const StakeChange& of_table() const { return of_table_; }

 private:
  using List = boost::container::small_vector<StakeChange, 2>;

  void list_steps(const Table& table, const Plan& plan, const Context& context);

  // The owners of removed chips point into these rows.
  OwnerTotals removed_;
  List in_zones_;
  List on_table_;
  List of_zones_;
  StakeChange of_table_;
};

// Gives the stakes whose count or value changes, as they will stand, by zone name and then owner.
OwnerTotals changed_totals(std::span<const StakeChange> changes, const Zones& zones);
StakeDeltas list_deltas(const StakeChanges& changes, const Zones& zones);

}  // namespace baize::table
