#pragma once

// House rules are the limits that a game puts on bets. docs/house-rules.md describes them.

#include "base/work_meter.hpp"
#include "table/refusal.hpp"
#include "table/stake_changes.hpp"
#include "table/table.hpp"

namespace baize::table {

// Tells whether the table has any rule that binds a change now.
bool has_rules_in_force(const Table& table);

// Throws Refused if the stakes that a change would leave break a rule. Of several broken rules it
// names the one with the least room, so that a bet of that room breaks none of them.
void check_house_rules(const Table& table, const StakeChanges& changes, WorkMeter& work,
                       const Field& change);

}  // namespace baize::table
