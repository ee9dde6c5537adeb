#pragma once

// The parts of `check` that judge a table's layout, which is its zones and its settings.

#include "table/command.hpp"
#include "table/limits.hpp"
#include "table/plan.hpp"
#include "table/table.hpp"

namespace baize::table {

Plan check_layout(const Table& table, const CreateTable& command, const Limits& limits);
Plan check_layout(const Table& table, const SetZones& command, const Limits& limits);
Plan check_layout(const Table& table, const RemoveZones& command, const Limits& limits);
Plan check_layout(const Table& table, const ReplaceSettings& command, const Limits& limits);

}  // namespace baize::table
