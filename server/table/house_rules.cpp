#include "table/house_rules.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/assert.hpp"

namespace baize::table {
namespace {

// A rule that a change would break.
struct Breach {
  Code code;
  // This is null for a rule of the table.
  const Zone* zone;
  std::uint64_t limit;
  std::uint64_t room;
  Step step;
  // For a group, this is the other zone on which the owner has a stake.
  const Zone* rival = nullptr;

  // The lowest of these is reported. A group leaves no room at all, and there is no use in asking
  // for a higher bet while some limit is passed.
  auto rank() const {
    return std::tuple(code == Code::kBelowMin, room, code != Code::kGroupConflict);
  }
};

std::string quoted(const Zone& zone) { return "\"" + zone.name + "\""; }

// A back end may pass these words on to its player, so they speak to the chips' owner.
std::string explain(const Breach& breach) {
  const std::string limit = std::to_string(breach.limit);
  const std::string room = std::to_string(breach.room);
  const std::string place = breach.zone == nullptr ? "this table" : quoted(*breach.zone);
  const std::string rest = ", so you may bet " + (breach.room == 0 ? "no" : room) + " more";
  switch (breach.code) {
    case Code::kBelowMin:
      return "the minimum bet on " + place + " is " + limit + ", and you would be " + room +
             " short";
    case Code::kOverMax:
      return "the maximum bet on " + place + " is " + limit + rest;
    case Code::kOverMaxTotal:
      return "the maximum for all players together on " + place + " is " + limit + rest;
    case Code::kOverAllowance:
      return "your allowance for this round is " + limit + rest;
    default:
      BAIZE_ASSERT(breach.rival != nullptr);
      return "you may not bet on both " + place + " and " + quoted(*breach.rival);
  }
}

[[noreturn]] void refuse_breach(const Breach& breach, const Field& change) {
  const Step& step = breach.step;
  const Field field =
      step.kind == Step::Kind::kOwnRemoval
          ? change.child("remove")
          : change.child(step.kind == Step::Kind::kDrop ? "drops" : "moves", step.index);
  // The message is for a player, so it does not start with the field's path.
  Refusal refusal(breach.code, explain(breach), {}, static_cast<double>(breach.limit));
  refusal.field = field.path();
  if (breach.zone != nullptr) refusal.zone = breach.zone->name;
  refusal.room = breach.room;
  throw Refused(std::move(refusal));
}

// Looks at every stake that a change touches, and keeps the breach that is to be reported.
class BreachSearch {
 public:
  BreachSearch(const Table& table, const StakeChanges& changes, WorkMeter& work)
      : table_(table), zones_(table.zones()), changes_(changes), work_(work) {}

  std::optional<Breach> run() && {
    const Settings& settings = table_.game().settings;
    for (const StakeChange& change : changes_.in_zones()) {
      const Zone* zone = zones_.find(change.zone);
      if (zone == nullptr) continue;
      check_min(change, *zone);
      check_max(change, Code::kOverMax, zone, zone->rules.max);
      if (change.is_raised() && !zone->rules.group.empty()) check_group(change, *zone);
    }
    for (const StakeChange& change : changes_.of_zones()) {
      if (const Zone* zone = zones_.find(change.zone))
        check_max(change, Code::kOverMaxTotal, zone, zone->rules.max_total);
    }
    for (const StakeChange& change : changes_.on_table()) {
      check_max(change, Code::kOverMax, nullptr, settings.max);
      if (settings.has_allowances) check_allowance(change);
    }
    check_max(changes_.of_table(), Code::kOverMaxTotal, nullptr, settings.max_total);
    return found_;
  }

 private:
  static std::uint64_t room_under(std::uint64_t limit, const StakeChange& change) {
    return limit - std::min(limit, change.before.value);
  }

  void note(const Breach& breach) {
    if (!found_ || breach.rank() < found_->rank()) found_ = breach;
  }

  void check_min(const StakeChange& change, const Zone& zone) {
    const std::uint64_t after = change.after().value;
    const std::uint64_t min = zone.rules.min;
    if (after == 0 || after >= min || change.step.kind == Step::Kind::kExempt) return;
    if (after != change.before.value) note({Code::kBelowMin, &zone, min, min - after, change.step});
  }

  void check_max(const StakeChange& change, Code code, const Zone* zone, std::uint64_t max) {
    if (max != 0 && change.is_raised() && change.after().value > max)
      note({code, zone, max, room_under(max, change), change.step});
  }

  // What others take in the same command lowers the allowance as much as the stake. So it makes no
  // room, and counts here as if it had stayed.
  void check_allowance(const StakeChange& change) {
    const std::uint64_t used = change.after().value + change.taken;
    if (used <= change.before.value) return;
    const std::uint64_t allowance = change.allowance;
    if (used > allowance)
      note({Code::kOverAllowance, nullptr, allowance, room_under(allowance, change), change.step});
  }

  void check_group(const StakeChange& change, const Zone& zone) {
    const auto check_rival = [&](ZoneNumber number, const Total& stake) {
      const Zone* rival = number == zone.number || stake.value == 0 ? nullptr : zones_.find(number);
      if (rival != nullptr && rival->rules.group == zone.rules.group)
        note({Code::kGroupConflict, &zone, 0, 0, change.step, rival});
    };
    const std::span<const StakeChange> all = changes_.in_zones();
    const std::span<const StakeChange> changed(
        std::ranges::lower_bound(all, change.owner, {}, &StakeChange::owner),
        std::ranges::upper_bound(all, change.owner, {}, &StakeChange::owner));
    for (const StakeChange& other : changed) check_rival(other.zone, other.after());

    if (!change.label) return;
    const std::span<const Stakes::Stake> stakes = table_.stakes().of(*change.label);
    work_.scan(2 * (stakes.size() + changed.size()));
    for (const Stakes::Stake& stake : stakes) {
      if (!std::ranges::binary_search(changed, stake.zone, {}, &StakeChange::zone))
        check_rival(stake.zone, stake.total);
    }
  }

  const Table& table_;
  const Zones& zones_;
  const StakeChanges& changes_;
  WorkMeter& work_;
  std::optional<Breach> found_;
};

}  // namespace

bool has_rules_in_force(const Table& table) {
  const Settings& settings = table.game().settings;
  return !table.game().round.is_sealed && (table.zones().has_rules() || settings.max != 0 ||
                                           settings.max_total != 0 || settings.has_allowances);
}

void check_house_rules(const Table& table, const StakeChanges& changes, WorkMeter& work,
                       const Field& change) {
  if (const std::optional<Breach> breach = BreachSearch(table, changes, work).run())
    refuse_breach(*breach, change);
}

}  // namespace baize::table
