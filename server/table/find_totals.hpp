#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/work_meter.hpp"
#include "table/refusal.hpp"
#include "table/table.hpp"

namespace baize::table {

// Asks for one page of totals.
struct TotalsQuery {
  // This asks for the totals at that round's seal, or for the present ones if it is 0.
  std::uint64_t round = 0;
  std::optional<std::string_view> zone;
  std::optional<std::string_view> owner;
  // The page starts at the row of this zone and owner, or where that row would be.
  std::string_view from_zone;
  std::string_view from_owner;
  std::size_t count = 0;
};

// The cost follows the rows of the page, and not those of the table. Throws Refused if the
// round's totals are not kept, or if the present totals of a zone that does not exist are asked
// for.
OwnerTotals find_totals(const Table& table, const TotalsQuery& query, WorkMeter& work,
                        const Field& field);

}  // namespace baize::table
