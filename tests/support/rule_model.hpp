#pragma once

// The house rules as plainly as they can be said: each is judged by summing up all the chips before
// and after a change.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "baize/v1/baize.pb.h"

namespace baize::tests {

using Allowances = std::map<std::string, std::uint64_t>;

// All that the rules need to know of a change.
struct Wager {
  // Only the owner, the value and the zone of these chips matter.
  std::vector<v1::Chip> before;
  std::vector<v1::Chip> after;
  // The owners and zones whose stakes are touched by more than a dealer's removal or a pick.
  std::set<std::pair<std::string, std::uint32_t>> judged;
  // How much of each owner's chips someone else removes.
  Allowances taken;
};

// Sums up the chips of one owner or of all, in one zone or on the whole table.
v1::OwnerTotal sum_of(const std::vector<v1::Chip>& chips, const std::optional<std::string>& owner,
                      std::optional<std::uint32_t> zone = std::nullopt);

// Gives a refusal, with only its code, zone, limit and room, for each rule that the change breaks.
std::vector<v1::Refusal> broken_rules(const Wager& wager,
                                      const std::map<std::uint32_t, v1::Zone>& zones,
                                      const v1::Settings& settings, const Allowances& allowances);

bool is_for_house_rule(const v1::Refusal& refusal);
// Whether the refusal is one of the broken rules, and no other of them leaves less room.
bool is_tightest(const v1::Refusal& refusal, const std::vector<v1::Refusal>& broken);

// Adds the stakes that differ after the change.
void report_stakes(const Wager& wager, const std::map<std::uint32_t, v1::Zone>& zones,
                   v1::ChangeResult& result);

}  // namespace baize::tests
