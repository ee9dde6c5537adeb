#pragma once

#include "baize/v1/requests.pb.h"
#include "table/plan.hpp"
#include "table/table.hpp"
#include "table/terms.hpp"

namespace baize::table {

// The part of `check` for removals, moves and drops.
Plan check_change(const Table& table, const v1::Change& change, const Terms& terms);

}  // namespace baize::table
