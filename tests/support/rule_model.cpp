#include "support/rule_model.hpp"

#include <algorithm>

namespace baize::tests {
namespace {

std::set<std::string> owners_of(const Wager& wager) {
  std::set<std::string> owners;
  for (const v1::Chip& chip : wager.before) owners.insert(chip.owner());
  for (const v1::Chip& chip : wager.after) owners.insert(chip.owner());
  return owners;
}

std::uint64_t value_for(const Allowances& values, const std::string& owner) {
  return values.contains(owner) ? values.at(owner) : 0;
}

struct Judge {
  const Wager& wager;
  std::vector<v1::Refusal> broken{};

  void add(v1::Code code, const std::string& zone, std::uint64_t limit, std::uint64_t room) {
    v1::Refusal& refusal = broken.emplace_back();
    refusal.set_code(code);
    refusal.set_zone(zone);
    refusal.set_limit(static_cast<double>(limit));
    refusal.set_room(room);
  }

  // `owner` is empty for a limit on all owners together, and `zone` is null for the table's.
  void cap(std::uint64_t limit, const std::optional<std::string>& owner, const v1::Zone* zone) {
    const auto number = zone == nullptr ? std::nullopt : std::optional(zone->number());
    const std::uint64_t before = sum_of(wager.before, owner, number).value();
    const std::uint64_t after = sum_of(wager.after, owner, number).value();
    if (limit == 0 || after <= before || after <= limit) return;
    add(owner ? v1::CODE_OVER_MAX : v1::CODE_OVER_MAX_TOTAL, zone == nullptr ? "" : zone->name(),
        limit, limit - std::min(limit, before));
  }

  void stake(const std::string& owner, const v1::Zone& zone,
             const std::map<std::uint32_t, v1::Zone>& zones) {
    cap(zone.max(), owner, &zone);
    const std::uint64_t before = sum_of(wager.before, owner, zone.number()).value();
    const std::uint64_t after = sum_of(wager.after, owner, zone.number()).value();
    if (after != before && after != 0 && after < zone.min() &&
        wager.judged.contains({owner, zone.number()})) {
      add(v1::CODE_BELOW_MIN, zone.name(), zone.min(), zone.min() - after);
    }
    if (after <= before || zone.group().empty()) return;
    for (const auto& [number, other] : zones) {
      if (number != zone.number() && other.group() == zone.group() &&
          sum_of(wager.after, owner, number).value() != 0) {
        add(v1::CODE_GROUP_CONFLICT, zone.name(), 0, 0);
      }
    }
  }

  // What others take is gone first, from both the stake and the allowance.
  void allowance(const std::string& owner, std::uint64_t granted) {
    const std::uint64_t taken = value_for(wager.taken, owner);
    const std::uint64_t before = sum_of(wager.before, owner).value() - taken;
    const std::uint64_t left = granted - std::min(granted, taken);
    const std::uint64_t after = sum_of(wager.after, owner).value();
    if (after > before && after > left)
      add(v1::CODE_OVER_ALLOWANCE, "", granted, left - std::min(left, before));
  }
};

}  // namespace

v1::OwnerTotal sum_of(const std::vector<v1::Chip>& chips, const std::optional<std::string>& owner,
                      std::optional<std::uint32_t> zone) {
  v1::OwnerTotal total;
  for (const v1::Chip& chip : chips) {
    if ((owner && chip.owner() != *owner) || (zone && chip.zone() != *zone)) continue;
    total.set_count(total.count() + 1);
    total.set_value(total.value() + chip.value());
  }
  return total;
}

std::vector<v1::Refusal> broken_rules(const Wager& wager,
                                      const std::map<std::uint32_t, v1::Zone>& zones,
                                      const v1::Settings& settings, const Allowances& allowances) {
  Judge judge{wager};
  judge.cap(settings.max_total(), std::nullopt, nullptr);
  for (const auto& [number, zone] : zones) judge.cap(zone.max_total(), std::nullopt, &zone);
  for (const std::string& owner : owners_of(wager)) {
    judge.cap(settings.max(), owner, nullptr);
    for (const auto& [number, zone] : zones) judge.stake(owner, zone, zones);
    if (settings.allowances()) judge.allowance(owner, value_for(allowances, owner));
  }
  return judge.broken;
}

bool is_for_house_rule(const v1::Refusal& refusal) {
  return v1::CODE_BELOW_MIN <= refusal.code() && refusal.code() <= v1::CODE_OVER_ALLOWANCE;
}

bool is_tightest(const v1::Refusal& refusal, const std::vector<v1::Refusal>& broken) {
  const auto is_it = [&](const v1::Refusal& rule) {
    return rule.code() == refusal.code() && rule.zone() == refusal.zone() &&
           rule.limit() == refusal.limit() && rule.room() == refusal.room();
  };
  const auto is_tighter = [&](const v1::Refusal& rule) {
    return rule.code() != v1::CODE_BELOW_MIN &&
           (refusal.code() == v1::CODE_BELOW_MIN || rule.room() < refusal.room());
  };
  return std::ranges::any_of(broken, is_it) && std::ranges::none_of(broken, is_tighter);
}

void report_stakes(const Wager& wager, const std::map<std::uint32_t, v1::Zone>& zones,
                   v1::ChangeResult& result) {
  const auto report = [&](const std::string& name, std::optional<std::uint32_t> zone, auto& rows) {
    for (const std::string& owner : owners_of(wager)) {
      const v1::OwnerTotal before = sum_of(wager.before, owner, zone);
      v1::OwnerTotal after = sum_of(wager.after, owner, zone);
      if (after.count() == before.count() && after.value() == before.value()) continue;
      after.set_zone(name);
      after.set_owner(owner);
      *rows.Add() = after;
    }
  };
  std::map<std::string, std::uint32_t> by_name{{"", 0}};
  for (const auto& [number, zone] : zones) by_name[zone.name()] = number;
  for (const auto& [name, number] : by_name) report(name, number, *result.mutable_stakes());
  report("", std::nullopt, *result.mutable_table_stakes());
}

}  // namespace baize::tests
