#include "table/stake_changes.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace baize::table {
namespace {

void add_to(StakeChange& sum, const StakeChange& part) {
  sum.added += part.added;
  sum.removed += part.removed;
  sum.taken += part.taken;
  sum.step = std::min(sum.step, part.step);
}

// Sorts the changes by owner and then zone, and sums up those that have both in common.
template <typename List>
void merge(List& changes) {
  if (changes.size() < 2) return;
  const auto key = [](const StakeChange& change) { return std::pair(change.owner, change.zone); };
  std::ranges::sort(changes, {}, key);
  auto last = changes.begin();
  for (auto next = last + 1; next != changes.end(); ++next) {
    if (key(*next) == key(*last)) {
      add_to(*last, *next);
    } else {
      *++last = *next;
    }
  }
  changes.erase(last + 1, changes.end());
}

}  // namespace

StakeChanges::StakeChanges(const Table& table, const Plan& plan, const Context& context) {
  list_steps(table, plan, context);
  context.work.meet(in_zones_.size());
  merge(in_zones_);
  for (StakeChange& change : in_zones_) {
    if (on_table_.empty() || on_table_.back().owner != change.owner) {
      // With many owners both lookups miss the cache, and side by side they can overlap.
      StakeChange& whole = on_table_.emplace_back(StakeChange{.owner = change.owner});
      whole.allowance = table.game().allowances.of(change.owner);
      whole.label = table.chips().labels().find(change.owner);
      if (whole.label) whole.before = table.chips().holding(*whole.label);
    }
    change.label = on_table_.back().label;
    if (change.label) change.before = table.stakes().of(*change.label, change.zone);
    add_to(on_table_.back(), change);
    of_zones_.push_back({.owner = {}, .zone = change.zone});
    of_zones_.back().before = table.tally().total(change.zone);
    add_to(of_zones_.back(), change);
    add_to(of_table_, change);
  }
  merge(of_zones_);
  of_table_.before = {table.chips().size(), table.tally().value()};
}

void StakeChanges::list_steps(const Table& table, const Plan& plan, const Context& context) {
  for (std::size_t index = 0; index < plan.drops.size(); ++index) {
    const Plan::Drop& drop = plan.drops[index];
    in_zones_.push_back({.owner = drop.owner,
                         .zone = drop.landing.zone,
                         .added = {1, drop.value},
                         .step = {Step::Kind::kDrop, index}});
  }
  for (std::size_t index = 0; index < plan.moves.size(); ++index) {
    const Chip& chip = table.chips()[plan.moves[index].slot];
    const std::string_view owner = table.chips().labels().text(chip.owner);
    const Total moved{1, chip.value};
    const Step step{Step::Kind::kMove, index};
    const ZoneNumber zone = plan.moves[index].landing.zone;
    if (chip.zone == zone) continue;
    in_zones_.push_back({.owner = owner, .zone = chip.zone, .removed = moved, .step = step});
    in_zones_.push_back({.owner = owner, .zone = zone, .added = moved, .step = step});
  }
  if (!plan.clears && plan.removed.empty()) return;

  context.work.scan(kScansPerSummedChip * plan.removed.size());
  removed_ =
      plan.clears ? table.totals() : sum_by_owner(table.chips(), table.zones(), plan.removed);
  for (const OwnerTotal& row : removed_) {
    const Zone* zone = table.zones().find(row.zone);
    const bool is_own = context.player != nullptr && *context.player == row.owner;
    // A player who may not remove chips can take their own only by picking them.
    const bool is_exempt = !is_own || !table.game().settings.players.may_remove;
    in_zones_.push_back({.owner = row.owner,
                         .zone = zone == nullptr ? kNoZone : zone->number,
                         .removed = row.total,
                         .taken = is_own ? 0 : row.total.value,
                         .step = {is_exempt ? Step::Kind::kExempt : Step::Kind::kOwnRemoval}});
  }
}

OwnerTotals changed_totals(std::span<const StakeChange> changes, const Zones& zones) {
  OwnerTotals rows;
  for (const StakeChange& change : changes) {
    if (change.added == change.removed) continue;
    rows.push_back(
        {std::string(zones.name(change.zone)), std::string(change.owner), change.after()});
  }
  sort_by_zone_and_owner(rows);
  return rows;
}

StakeDeltas list_deltas(const StakeChanges& changes, const Zones& zones) {
  StakeDeltas deltas;
  for (const StakeChange& change : changes.in_zones())
    add_delta(zones.name(change.zone), change.owner, change.removed, change.added, deltas);
  sort_by_zone_and_owner(deltas);
  return deltas;
}

}  // namespace baize::table
