#pragma once

#include "baize/v1/baize.pb.h"
#include "table/plan.hpp"
#include "table/table.hpp"
#include "table/terms.hpp"

namespace baize::table {

// Judges a command on the table as it stands, and throws Refused if it may not run. A CreateTable
// is judged on an empty table.
Plan check(const Table& table, const v1::Request& request, const Terms& terms);

// For a time limit that has run out, as for a Seal.
Plan plan_seal(const Table& table);

}  // namespace baize::table
