#pragma once

// The parts of `check` that concern allowances. house_rules.hpp holds bets to them.

#include <vector>

#include "table/command.hpp"
#include "table/limits.hpp"
#include "table/plan.hpp"
#include "table/refusal.hpp"
#include "table/stake_changes.hpp"
#include "table/table.hpp"

namespace baize::table {

// Throws Refused unless the table's settings turn allowances on.
void require_allowances(const Table& table, const Field& field);

// Checks grants for the round under way.
Plan check_grants(const Table& table, const GrantAllowances& command, const Limits& limits);

// Gives the allowances of a new round. Throws Refused if that round may not open.
std::vector<Allowance> check_opening(const Table& table, const OpenRound& command,
                                     const Limits& limits);

// Gives the allowances that fall, because someone other than their owners removes chips.
std::vector<Allowance> lowered_allowances(const Table& table, const StakeChanges& changes);

}  // namespace baize::table
