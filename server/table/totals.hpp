#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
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

// How much an owner's stake in a zone has grown, or if negative shrunk.
struct StakeDelta {
  std::string zone;
  std::string owner;
  std::int64_t count;
  std::int64_t value;
};

// These are sorted like totals.
using StakeDeltas = boost::container::small_vector<StakeDelta, 1>;

// Adds a delta unless the two totals are the same.
void add_delta(std::string_view zone, std::string_view owner, const Total& before,
               const Total& after, StakeDeltas& deltas);
StakeDeltas difference(const OwnerTotals& before, const OwnerTotals& after);

// Summing a chip costs about as much as scanning this many.
inline constexpr std::size_t kScansPerSummedChip = 4;

// This is for totals and for deltas.
template <typename Rows>
void sort_by_zone_and_owner(Rows& rows) {
  std::ranges::sort(rows, {}, [](const auto& row) { return std::tie(row.zone, row.owner); });
}

OwnerTotals sum_by_owner(const Chips& chips, const Zones& zones, std::span<const Slot> slots);

}  // namespace baize::table
