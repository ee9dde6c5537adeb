#include "table/check_allowances.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace baize::table {
namespace {

// `earlier` holds the allowances that the grants replace.
std::vector<Allowance> read_grants(std::span<const input::AllowanceGrant> grants,
                                   const Allowances& earlier, const Limits& limits,
                                   const Field& root) {
  require_at_most(grants.size(), limits.chips_per_command, "grants in a command",
                  root.child("grants"));
  std::vector<Allowance> allowances;
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> owners;
  std::size_t count = earlier.size();
  for (std::size_t index = 0; index < grants.size(); ++index) {
    const input::AllowanceGrant& grant = grants[index];
    const Field field = root.child("grants", index);
    require_at_most(grant.owner.size(), limits.text_bytes, "bytes", field.child("owner"));
    require_at_most(grant.value, kMaxValue, "for an allowance", field.child("value"));
    if (!owners.insert(grant.owner).second) {
      refuse(Code::kInvalidArgument, "names the same owner as an earlier grant",
             field.child("owner"));
    }
    const std::uint64_t old = earlier.of(grant.owner);
    if (grant.expected && *grant.expected != old) {
      refuse(Code::kWrongAllowance,
             "the allowance is " + std::to_string(old) + ", not " + std::to_string(*grant.expected),
             field.child("expected"), static_cast<double>(old));
    }
    count = count + (grant.value != 0 ? 1 : 0) - (old != 0 ? 1 : 0);
    allowances.push_back({std::string(grant.owner), grant.value});
  }
  // A table cannot hold the chips of more owners than this.
  require_at_most(count, std::max(limits.chips_per_table, earlier.size()), "allowances on a table",
                  root.child("grants"));
  return allowances;
}

}  // namespace

void require_allowances(const Table& table, const Field& field) {
  if (!table.game().settings.has_allowances)
    refuse(Code::kAllowancesOff, "this table's settings do not turn allowances on", field);
}

Plan check_grants(const Table& table, const GrantAllowances& command, const Limits& limits) {
  const Field root("grant_allowances");
  require_allowances(table, root);
  const Allowances& earlier = table.game().allowances;
  Plan plan;
  plan.allowances = read_grants(command.grants, earlier, limits, root);
  for (std::size_t index = 0; index < plan.allowances.size(); ++index) {
    const auto& [owner, value] = plan.allowances[index];
    const std::uint64_t stake = table.chips().holding(owner).value;
    if (value < stake) {
      const Field field = root.child("grants", index);
      refuse(Code::kAllowanceBelowStake,
             std::to_string(value) + " is below the stake of \"" + owner + "\", which is " +
                 std::to_string(stake),
             field.child("value"), static_cast<double>(stake));
    }
    plan.report.earlier_allowances.push_back({{owner, earlier.of(owner)}, stake});
  }
  return plan;
}

std::vector<Allowance> check_opening(const Table& table, const OpenRound& command,
                                     const Limits& limits) {
  const Field root("open_round");
  if (!command.grants.empty()) require_allowances(table, root.child("grants"));
  // A chip from an earlier round would be a stake that no allowance has paid for.
  if (table.game().settings.has_allowances && !command.clears && table.chips().size() != 0) {
    refuse(Code::kNotClear,
           "must be set, since this table has allowances and chips lie on it; seal the round first "
           "if its bets are to count",
           root.child("clear"));
  }
  return read_grants(command.grants, Allowances(), limits, root);
}

std::vector<Allowance> lowered_allowances(const Table& table, const StakeChanges& changes) {
  std::vector<Allowance> lowered;
  for (const StakeChange& change : changes.on_table()) {
    if (change.taken == 0) continue;
    const std::uint64_t old = table.game().allowances.of(change.owner);
    if (old != 0) lowered.push_back({std::string(change.owner), old - std::min(old, change.taken)});
  }
  return lowered;
}

}  // namespace baize::table
