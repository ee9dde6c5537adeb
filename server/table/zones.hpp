#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/work_meter.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/contact.hpp"
#include "geometry/shapes.hpp"

namespace baize::table {

// Stands for a zone in chips and totals. Numbers count from 1.
enum class ZoneNumber : std::uint16_t {};
inline constexpr ZoneNumber kNoZone{0};

constexpr std::uint32_t to_integer(ZoneNumber zone) { return static_cast<std::uint32_t>(zone); }

// A zone's house rules, which table.proto describes. A limit of 0 is no limit.
struct ZoneRules {
  std::uint64_t min = 0;
  std::uint64_t max = 0;
  std::uint64_t max_total = 0;
  std::string group;

  bool empty() const { return min == 0 && max == 0 && max_total == 0 && group.empty(); }
};

struct Zone {
  std::string name;
  ZoneNumber number = kNoZone;
  geometry::Shape shape;
  // Stacks lie here, and so do thrown chips that do not fit.
  geometry::Point center;
  std::int32_t priority = 0;
  geometry::Contact accepts = geometry::Contact::kCenter;
  // This is the draw budget, or 0 if the zone has none.
  std::uint32_t budget = 0;
  bool is_stack = false;
  ZoneRules rules;
};

struct ZoneContact {
  ZoneNumber zone;
  geometry::Contact contact;

  bool operator==(const ZoneContact&) const = default;
};
using ZoneContacts = boost::container::small_vector<ZoneContact, 4>;

// Where a chip lies among the zones.
struct Landing {
  geometry::Circle circle;
  // This is the zone that it counts for.
  ZoneNumber zone = kNoZone;
  ZoneContacts contacts;
};

// A table's zones, by rising number. They are indexed by name and by place. One thread at a time
// may use them, even through the const members.
class Zones {
 public:
  // Replaces the zone of that name and keeps its number, or adds it under the lowest free number.
  // A zone that has a number already keeps that.
  ZoneNumber set(Zone zone);
  void remove(ZoneNumber number);
  void set_center(ZoneNumber number, geometry::Point center) {
    zones_.at(position(number)).center = center;
  }

  const Zone* find(std::string_view name) const;
  const Zone* find(ZoneNumber number) const;
  // The name of kNoZone is empty.
  std::string_view name(ZoneNumber number) const;
  std::span<const Zone> all() const { return zones_; }
  // Gives the zones' numbers in the order of their names.
  std::span<const ZoneNumber> by_name() const { return by_name_; }

  bool has_rules() const { return zones_with_rules_ != 0; }
  // Counts the points of all the polygons.
  std::size_t points() const { return points_; }

  // Gives the zones that the chip touches, by rising number.
  ZoneContacts contacts(const geometry::Circle& chip, WorkMeter& work) const;
  // Also finds the zone that the chip counts for.
  Landing locate(const geometry::Circle& chip, WorkMeter& work) const;

 private:
  ZoneNumber lowest_free_number() const;
  std::size_t position(ZoneNumber number) const;
  std::vector<ZoneNumber>::const_iterator position_by_name(std::string_view name) const;
  const geometry::BoxTree& by_place() const;

  std::vector<Zone> zones_;
  std::vector<ZoneNumber> by_name_;
  // This holds the zones' bounding boxes. The first search after a change builds it again.
  mutable std::optional<geometry::BoxTree> by_place_;
  std::size_t zones_with_rules_ = 0;
  std::size_t points_ = 0;
};

}  // namespace baize::table
