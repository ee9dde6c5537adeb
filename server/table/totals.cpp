#include "table/totals.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <tuple>

namespace baize::table {

void sort_by_zone_and_owner(OwnerTotals& rows) {
  std::sort(rows.begin(), rows.end(), [](const OwnerTotal& a, const OwnerTotal& b) {
    return std::tie(a.zone, a.owner) < std::tie(b.zone, b.owner);
  });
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
