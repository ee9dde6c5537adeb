#include "table/check_layout.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "geometry/center.hpp"
#include "table/filter.hpp"
#include "table/lattice.hpp"
#include "table/refusal.hpp"

namespace baize::table {
namespace {

std::uint64_t read_limit(std::uint64_t limit, const Field& field) {
  require_at_most(limit, kMaxValue, "for a value", field);
  return limit;
}

ZoneRules read_rules(const input::Zone& given, const Limits& limits, const Field& field) {
  require_at_most(given.group.size(), limits.text_bytes, "bytes", field.child("group"));
  ZoneRules rules{read_limit(given.min, field.child("min")),
                  read_limit(given.max, field.child("max")),
                  read_limit(given.max_total, field.child("max_total")), std::string(given.group)};
  for (const auto& [name, max] : {std::pair("max", rules.max), {"max_total", rules.max_total}}) {
    if (max == 0 || rules.min <= max) continue;
    refuse(Code::kInvalidArgument,
           std::to_string(rules.min) + " is above the zone's " + name + " of " +
               std::to_string(max) + ", so nobody could bet there",
           field.child("min"), static_cast<double>(max));
  }
  return rules;
}

// This leaves the centre to be found.
Zone read_zone(const input::Zone& given, const Limits& limits, const Field& field) {
  if (given.name.empty()) refuse(Code::kInvalidArgument, "is empty", field.child("name"));
  require_at_most(given.name.size(), limits.text_bytes, "bytes", field.child("name"));
  if (!given.accepts)
    refuse(Code::kInvalidArgument, "must be touch, center or inside", field.child("accepts"));
  Zone zone;
  zone.name = given.name;
  zone.shape = read_shape(given.shape, limits, field.child("shape"));
  zone.priority = given.priority;
  zone.accepts = *given.accepts;
  zone.budget = given.budget;
  zone.is_stack = given.is_stack;
  zone.rules = read_rules(given, limits, field);
  return zone;
}

Settings read_settings(const input::Settings& given, const Limits& limits, const Field& field) {
  Settings settings;
  require_at_most(given.denominations.size(), kMaxDenominations, "denominations",
                  field.child("denominations"));
  for (std::size_t index = 0; index < given.denominations.size(); ++index) {
    const input::Denomination& denomination = given.denominations[index];
    const Field entry = field.child("denominations", index);
    require_at_most(denomination.value, kMaxValue, "for a chip's value", entry.child("value"));
    const geometry::Length radius = read_chip_radius(denomination.radius, entry.child("radius"));
    if (!settings.denominations.emplace(denomination.value, radius).second) {
      refuse(Code::kInvalidArgument, "is the value of an earlier denomination",
             entry.child("value"));
    }
  }
  if (given.bounds) settings.bounds = read_shape(*given.bounds, limits, field.child("bounds"));
  settings.players = given.players;
  settings.max = read_limit(given.max, field.child("max"));
  settings.max_total = read_limit(given.max_total, field.child("max_total"));
  settings.has_allowances = given.has_allowances;
  require_at_most(given.record_days, kMaxRecordDays, "days", field.child("record_days"));
  settings.record_days = given.record_days;
  return settings;
}

// Builds the plan of one command that edits the layout.
class LayoutCheck {
 public:
  LayoutCheck(const Table& table, const Limits& limits, const char* body)
      : table_(table), limits_(limits), root_(body) {}

  void set_zones(std::span<const input::Zone> zones) {
    Plan::ZoneEdit& edit = zone_edit();
    // A table that was filled under a higher limit may still have its zones replaced.
    const std::size_t max = std::max(limits_.zones_per_table, table_.zones().all().size());
    for (std::size_t index = 0; index < zones.size(); ++index) {
      const Field field = root_.child("zones", index);
      const ZoneNumber number = edit.zones.set(read_zone(zones[index], limits_, field));
      note_named(zones[index].name, number, field.child("name"));
      require_at_most(edit.zones.all().size(), max, "zones on a table", field);
    }
  }

  void remove_zones(std::span<const std::string_view> names) {
    Plan::ZoneEdit& edit = zone_edit();
    for (std::size_t index = 0; index < names.size(); ++index) {
      const Field field = root_.child("names", index);
      const ZoneNumber number = find_zone(table_.zones(), names[index], field).number;
      note_named(names[index], number, field);
      edit.zones.remove(number);
    }
  }

  void remove_zones_other_than(std::span<const input::Zone> staying) {
    Plan::ZoneEdit& edit = zone_edit();
    std::set<std::string_view> names;
    for (const input::Zone& zone : staying) names.insert(zone.name);
    for (const Zone& zone : table_.zones().all()) {
      if (names.contains(zone.name)) continue;
      edit.zones.remove(zone.number);
      edit.numbers.push_back(zone.number);
    }
  }

  void set_settings(const input::Settings& settings) {
    plan_.settings = read_settings(settings, limits_, root_.child("settings"));
  }

  Plan finish() && {
    const Settings& settings = table_.game().settings;
    const Zones& zones = plan_.zone_edit ? plan_.zone_edit->zones : table_.zones();
    const std::size_t before = table_.zones().points() + settings.points();
    require_at_most(zones.points() + (plan_.settings ? *plan_.settings : settings).points(),
                    std::max(limits_.points_per_table, before), "points on a table", root_);
    // Finding a centre is slow, so it waits until the limit has bounded the work.
    if (plan_.zone_edit) find_centers(*plan_.zone_edit);
    return std::move(plan_);
  }

 private:
  Plan::ZoneEdit& zone_edit() {
    if (!plan_.zone_edit) plan_.zone_edit = Plan::ZoneEdit{table_.zones(), {}};
    return *plan_.zone_edit;
  }

  void note_named(std::string_view name, ZoneNumber number, const Field& field) {
    if (!named_.insert(name).second)
      refuse(Code::kInvalidArgument, "names the same zone as an earlier entry", field);
    // A new zone can take the number of one that the same command has removed.
    std::vector<ZoneNumber>& numbers = zone_edit().numbers;
    if (std::ranges::find(numbers, number) == numbers.end()) numbers.push_back(number);
  }

  static void find_centers(Plan::ZoneEdit& edit) {
    for (const ZoneNumber number : edit.numbers) {
      if (const Zone* zone = edit.zones.find(number))
        edit.zones.set_center(number, geometry::find_center(zone->shape));
    }
  }

  const Table& table_;
  const Limits& limits_;
  const Field root_;
  Plan plan_;
  std::set<std::string_view> named_;
};

}  // namespace

Plan check_layout(const Table& table, const CreateTable& command, const Limits& limits) {
  LayoutCheck check(table, limits, "create_table");
  check.set_zones(command.zones);
  check.set_settings(command.settings);
  return std::move(check).finish();
}

Plan check_layout(const Table& table, const SetZones& command, const Limits& limits) {
  LayoutCheck check(table, limits, "set_zones");
  check.set_zones(command.zones);
  return std::move(check).finish();
}

Plan check_layout(const Table& table, const RemoveZones& command, const Limits& limits) {
  LayoutCheck check(table, limits, "remove_zones");
  check.remove_zones(command.names);
  return std::move(check).finish();
}

Plan check_layout(const Table& table, const ReplaceSettings& command, const Limits& limits) {
  constexpr const char* kBody = "replace_settings";
  const Field root(kBody);
  // Taking this for the default settings would quietly turn the table's limits off.
  if (!command.settings) refuse(Code::kInvalidArgument, "is missing", root.child("settings"));
  LayoutCheck check(table, limits, kBody);
  if (command.replaces_zones) {
    check.remove_zones_other_than(command.zones);
    check.set_zones(command.zones);
  } else if (!command.zones.empty()) {
    refuse(Code::kInvalidArgument, "must be set if there are zones", root.child("replace_zones"));
  }
  check.set_settings(*command.settings);
  return std::move(check).finish();
}

}  // namespace baize::table
