#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/work_meter.hpp"
#include "table/refusal.hpp"
#include "table/table.hpp"

namespace baize::table {

// Asks for one page of the totals as they stand.
struct TotalsQuery {
  std::optional<std::string_view> zone;
  std::optional<std::string_view> owner;
  // The page starts at the row of this zone and owner, or where that row would be.
  std::string_view from_zone;
  std::string_view from_owner;
  std::size_t count = 0;
};

// The cost follows the rows of the page, and not those of the table. Throws Refused if the query
// names a zone that the table lacks.
OwnerTotals find_totals(const Table& table, const TotalsQuery& query, WorkMeter& work,
                        const Field& field);

}  // namespace baize::table
