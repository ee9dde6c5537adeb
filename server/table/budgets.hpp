#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "geometry/shapes.hpp"
#include "table/chips.hpp"
#include "table/zones.hpp"

namespace baize::table {

// The visible chips of each zone that has a draw budget.
class Budgets {
 public:
  // Starts with no chips.
  explicit Budgets(const Zones& zones = {}) {
    for (const Zone& zone : zones.all()) {
      if (zone.budget == 0 || zone.is_stack) continue;
      zones_.resize(zone.number + 1);
      zones_.back().budget = zone.budget;
    }
  }

  bool empty() const { return zones_.empty(); }

  void show(const Chip& chip, geometry::Length radius) {
    if (has_budget(chip.zone)) zones_[chip.zone].visible.insert({radius, std::uint64_t{chip.z}});
  }
  void hide(const Chip& chip, geometry::Length radius) {
    if (has_budget(chip.zone)) zones_[chip.zone].visible.erase({radius, std::uint64_t{chip.z}});
  }

  // The z of the chip that a throw must land on, if there is one.
  std::optional<std::uint64_t> target(ZoneNumber zone, geometry::Length radius) const {
    if (!has_budget(zone) || zones_[zone].visible.size() < zones_[zone].budget) return std::nullopt;
    const auto oldest = zones_[zone].visible.lower_bound({radius, 0});
    if (oldest == zones_[zone].visible.end() || oldest->first != radius) return std::nullopt;
    return oldest->second;
  }

 private:
  struct OfZone {
    std::size_t budget = 0;
    // Radius and z.
    std::set<std::pair<geometry::Length, std::uint64_t>> visible;
  };

  bool has_budget(ZoneNumber zone) const {
    return zone < zones_.size() && zones_[zone].budget != 0;
  }

  std::vector<OfZone> zones_;
};

}  // namespace baize::table
