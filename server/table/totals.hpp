#pragma once

#include <span>
#include <string>
#include <vector>

#include "table/chips.hpp"
#include "table/tally.hpp"
#include "table/zones.hpp"

namespace baize::table {

struct OwnerTotal {
  // This is empty for chips that count for no zone.
  std::string zone;
  std::string owner;
  Total total;
};

// The rows are sorted by zone and then owner, in byte order.
using OwnerTotals = std::vector<OwnerTotal>;

// Summing a chip costs about as much as scanning this many.
inline constexpr std::size_t kScansPerSummedChip = 4;

void sort_by_zone_and_owner(OwnerTotals& rows);

OwnerTotals sum_by_owner(const Chips& chips, const Zones& zones, std::span<const Slot> slots);

}  // namespace baize::table
