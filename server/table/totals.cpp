#include "table/totals.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <tuple>

namespace baize::table {

void add_delta(std::string_view zone, std::string_view owner, const Total& before,
               const Total& after, StakeDeltas& deltas) {
  if (before == after) return;
  deltas.push_back({std::string(zone), std::string(owner),
                    static_cast<std::int64_t>(after.count - before.count),
                    static_cast<std::int64_t>(after.value - before.value)});
}

StakeDeltas difference(const OwnerTotals& before, const OwnerTotals& after) {
  const auto is_lower = [](const OwnerTotal& a, const OwnerTotal& b) {
    return std::tie(a.zone, a.owner) < std::tie(b.zone, b.owner);
  };
  StakeDeltas deltas;
  auto old = before.begin();
  for (const OwnerTotal& row : after) {
    for (; old != before.end() && is_lower(*old, row); ++old)
      add_delta(old->zone, old->owner, old->total, {}, deltas);
    const bool was_there = old != before.end() && !is_lower(row, *old);
    add_delta(row.zone, row.owner, was_there ? old++->total : Total{}, row.total, deltas);
  }
  for (; old != before.end(); ++old) add_delta(old->zone, old->owner, old->total, {}, deltas);
  return deltas;
}

OwnerTotals sum_by_owner(const Chips& chips, const Zones& zones, std::span<const Slot> slots) {
  boost::unordered_flat_map<std::pair<ZoneNumber, Label>, Total> sums;
  for (const Slot slot : slots) {
    const Chip& chip = chips[slot];
    sums[{static_cast<ZoneNumber>(chip.zone), chip.owner}] += {1, chip.value};
  }
  OwnerTotals rows;
  rows.reserve(sums.size());
  for (const auto& [key, total] : sums) {
    rows.push_back({std::string(zones.name(key.first)), chips.labels().text(key.second), total});
  }
  sort_by_zone_and_owner(rows);
  return rows;
}

}  // namespace baize::table
