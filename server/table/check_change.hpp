#pragma once

#include "baize/v1/requests.pb.h"
#include "table/plan.hpp"
#include "table/refusal.hpp"
#include "table/table.hpp"
#include "table/terms.hpp"

namespace baize::table {

// The part of `check` for removals, moves and drops.
Plan check_change(const Table& table, const v1::Change& change, const Terms& terms);

void require_exposed(const Table& table, Slot slot, const Field& field);

}  // namespace baize::table
