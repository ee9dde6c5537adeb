#pragma once

// The parts of commands and queries, as a client stated them. Nothing here has been checked or
// rounded: lengths are in the game's own unit, and may be out of range or NaN. Texts point into
// the request, which must outlive them.

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "geometry/contact.hpp"
#include "table/game.hpp"

namespace baize::table::input {

struct Point {
  double x = 0;
  double y = 0;
};

struct Circle {
  Point center;
  double radius = 0;
};

struct Rect {
  Point corner;
  double width = 0;
  double height = 0;
};

struct Polygon {
  std::vector<std::vector<Point>> rings;
};

// The request has no shape, or one of a kind that this server does not know.
struct NoShape {};

using Shape = std::variant<NoShape, Circle, Rect, Polygon>;

struct Zone {
  std::string_view name;
  Shape shape;
  std::int32_t priority = 0;
  // This is empty if the request names a kind of contact that does not exist.
  std::optional<geometry::Contact> accepts = geometry::Contact::kCenter;
  std::uint32_t budget = 0;
  bool is_stack = false;
  std::uint64_t min = 0;
  std::uint64_t max = 0;
  std::uint64_t max_total = 0;
  std::string_view group;
};

struct Denomination {
  std::uint64_t value = 0;
  double radius = 0;
};

struct Settings {
  std::vector<Denomination> denominations;
  std::optional<Shape> bounds;
  PlayerRights players;
  std::uint64_t max = 0;
  std::uint64_t max_total = 0;
  bool has_allowances = false;
  std::uint32_t record_days = 0;
};

struct AllowanceGrant {
  std::string_view owner;
  std::uint64_t value = 0;
  std::optional<std::uint64_t> expected;
};

// A chip matches if it agrees with every member that is set.
struct Filter {
  std::optional<std::string_view> zone;
  std::optional<std::string_view> owner;
  std::optional<std::string_view> tag;
};

struct Removal {
  std::vector<std::uint64_t> ids;
  std::optional<Filter> matching;
  bool all = false;
};

struct Move {
  std::uint64_t id = 0;
  std::optional<Point> to;
};

// A chip is either placed `at` a point or thrown into a `zone`.
struct Drop {
  std::optional<Point> at;
  std::optional<std::string_view> zone;
  double radius = 0;
  std::uint64_t value = 0;
  std::string_view owner;
  std::string_view tag;
};

}  // namespace baize::table::input
