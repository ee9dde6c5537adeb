#pragma once

// The searches behind the queries for chips. codec/queries.hpp cuts their results into pages.

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/work_meter.hpp"
#include "table/filter.hpp"
#include "table/table.hpp"

namespace baize::table {

// A set of chip states, indexed by their numbers.
using States = std::bitset<4>;

// A search stops when it has enough chips, or when its work has passed the cap.
struct Found {
  std::vector<Slot> slots;
  // This is set if the cap stopped the search. It is the first chip that was not looked at.
  std::optional<Slot> resume_at;
};

// Finds the lowest `count` chips that match, among those whose z is at least `min_z`.
Found find_matching(const Table& table, const Filter& filter, States states, std::uint64_t min_z,
                    std::size_t count, WorkMeter& work);

// Finds the highest `count` chips that share a point with the probe, among those whose z is at
// most `max_z`. The topmost comes first.
Found find_touching(const Table& table, const geometry::Shape& probe, std::uint64_t max_z,
                    std::size_t count, WorkMeter& work);

}  // namespace baize::table
