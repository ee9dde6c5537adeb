#pragma once

// The paged queries. Each throws Refused for a bad request.

#include <cstddef>
#include <cstdint>

#include "baize/v1/requests.pb.h"
#include "table/limits.hpp"
#include "table/table.hpp"

namespace baize::table {

// How many entries a page may hold, given what its request asks for.
std::size_t page_entries(std::uint32_t asked, const Limits& limits);

void list_chips(const Table& table, const v1::ListChips& query, const Limits& limits,
                v1::ChipPage& page);
void hit(const Table& table, const v1::Hit& query, const Limits& limits, v1::ChipPage& page);
void get_totals(const Table& table, const v1::GetTotals& query, const Limits& limits,
                v1::TotalsPage& page);

}  // namespace baize::table
