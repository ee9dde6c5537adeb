#pragma once

#include "baize/v1/requests.pb.h"
#include "table/limits.hpp"
#include "table/plan.hpp"
#include "table/table.hpp"

namespace baize::table {

// The part of `check` for removals, moves and drops.
Plan check_change(const Table& table, const v1::Change& change, const Limits& limits);

}  // namespace baize::table
