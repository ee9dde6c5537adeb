// Coverage by power cells, which needs no square root.
//
// The power of a point to a disc is its squared distance from the centre less the squared radius,
// so it is positive just outside the disc. Two powers differ by a linear function. The cell of a
// lid (a chip above) is the convex polygon where its power is the least of all the lids': a point
// there that is outside this lid is outside them all.
//
// Cut the cell down to where the lid's power exceeds the chip's, as it does at any point that
// shows. The chip shows in what is left if and only if that has a point inside the chip and a point
// outside the lid. For either the second is in the chip too, or the segment between them leaves the
// chip at a point where the chip's power is zero, and so the lid's is positive.

#include "coverage/direct.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>

namespace baize::tests::direct {
namespace {

using coverage::State;
using geometry::Circle;

// The chip's centre is the origin, so no value passes 2^185. An overflow would throw.
using Integer = boost::multiprecision::checked_int256_t;

// The points where a x + b y + c >= 0.
struct HalfPlane {
  std::int64_t a;
  std::int64_t b;
  std::int64_t c;
};

// The point (x / w, y / w), with w > 0.
struct Vertex {
  Integer x;
  Integer y;
  Integer w;
};

// A side of a polygon, which ends where the next one starts.
struct Side {
  HalfPlane line;
  Vertex start;
};

// Convex and anticlockwise. It has a positive area, or no sides.
using Polygon = std::vector<Side>;

// Both of these fit 63 bits for any two points of a table.
std::int64_t square(std::int64_t value) { return value * value; }
std::int64_t distance_squared(const Circle& chip, std::int64_t x, std::int64_t y) {
  return square(chip.x - x) + square(chip.y - y);
}

// Where the power to `first` is at most the power to `second`.
HalfPlane nearer(const Circle& first, const Circle& second) {
  const auto power_of_origin = [](const Circle& disc) {
    return distance_squared(disc, 0, 0) - square(disc.radius);
  };
  return {2 * (std::int64_t{first.x} - second.x), 2 * (std::int64_t{first.y} - second.y),
          power_of_origin(second) - power_of_origin(first)};
}

int sign_of_power(const Vertex& point, const Circle& disc) {
  const Integer x = point.x - point.w * disc.x;
  const Integer y = point.y - point.w * disc.y;
  const Integer radius = point.w * disc.radius;
  return Integer(x * x + y * y).compare(radius * radius);
}

// Where a side on `first` ends and a side on `second` starts.
Vertex meet(const HalfPlane& first, const HalfPlane& second) {
  return {Integer(first.b) * second.c - Integer(first.c) * second.b,
          Integer(first.c) * second.a - Integer(first.a) * second.c,
          Integer(first.a) * second.b - Integer(first.b) * second.a};
}

Polygon square_around_origin(std::int64_t half) {
  const HalfPlane bottom{0, 1, half}, right{-1, 0, half}, top{0, -1, half}, left{1, 0, half};
  return {{bottom, meet(left, bottom)},
          {right, meet(bottom, right)},
          {top, meet(right, top)},
          {left, meet(top, left)}};
}

void clip(Polygon& polygon, const HalfPlane& keep) {
  std::vector<int> signs;
  signs.reserve(polygon.size());
  for (const Side& side : polygon) {
    const Vertex& point = side.start;
    signs.push_back(Integer(point.x * keep.a + point.y * keep.b + point.w * keep.c).sign());
  }
  if (std::count(signs.begin(), signs.end(), -1) == 0) return;

  Polygon clipped;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const Side& side = polygon[index];
    const bool starts_inside = signs[index] > 0;
    const bool ends_inside = signs[(index + 1) % signs.size()] > 0;
    if (starts_inside) {
      clipped.push_back(side);
      if (!ends_inside) clipped.push_back({keep, meet(side.line, keep)});
    } else if (ends_inside) {
      clipped.push_back({side.line, meet(keep, side.line)});
    }
  }
  polygon = std::move(clipped);
}

// Whether the polygon shares area with a disc whose centre is the origin.
bool overlaps(const Polygon& polygon, const Circle& disc) {
  bool holds_origin = !polygon.empty();
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const auto& [line, start] = polygon[index];
    const Vertex& end = polygon[(index + 1) % polygon.size()].start;
    if (sign_of_power(start, disc) < 0) return true;

    const bool passes_origin = Integer(start.y * line.a - start.x * line.b).sign() !=
                               Integer(end.y * line.a - end.x * line.b).sign();
    const Integer normal_squared = Integer(line.a) * line.a + Integer(line.b) * line.b;
    if (passes_origin && Integer(line.c) * line.c < normal_squared * square(disc.radius)) {
      return true;
    }
    if (line.c < 0) holds_origin = false;
  }
  return holds_origin;
}

bool shows_in_cell(const Circle& chip, const Circle& lid, const std::vector<Circle>& lids) {
  Polygon cell = square_around_origin(chip.radius);
  clip(cell, nearer(chip, lid));
  for (const Circle& other : lids) {
    if (cell.empty()) return false;
    clip(cell, nearer(lid, other));
  }
  const auto is_outside_lid = [&](const Side& side) { return sign_of_power(side.start, lid) > 0; };
  return std::any_of(cell.begin(), cell.end(), is_outside_lid) && overlaps(cell, chip);
}

}  // namespace

State state(const Circle& chip, std::span<const Circle> above) {
  std::vector<Circle> lids;
  for (const Circle& lid : above) {
    const std::int64_t apart = distance_squared(chip, lid.x, lid.y);
    if (apart >= square(lid.radius + chip.radius)) continue;
    // This takes in the chip's twin, whose power nowhere exceeds the chip's.
    if (lid.radius >= chip.radius && apart <= square(lid.radius - chip.radius)) {
      return State::kCovered;
    }
    lids.push_back({lid.x - chip.x, lid.y - chip.y, lid.radius});
  }
  if (lids.empty()) return State::kExposed;
  for (const Circle& lid : lids) {
    if (shows_in_cell({0, 0, chip.radius}, lid, lids)) return State::kPartial;
  }
  return State::kCovered;
}

std::vector<State> states(std::span<const Circle> bottom_first) {
  std::vector<State> result;
  for (std::size_t index = 0; index < bottom_first.size(); ++index) {
    result.push_back(state(bottom_first[index], bottom_first.subspan(index + 1)));
  }
  return result;
}

bool touches(const Circle& chip, const geometry::Shape& shape) {
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    return distance_squared(chip, circle->x, circle->y) <= square(chip.radius + circle->radius);
  }
  const auto& rect = std::get<geometry::Rect>(shape);
  return distance_squared(chip, std::clamp(chip.x, rect.min_x, rect.max_x),
                          std::clamp(chip.y, rect.min_y, rect.max_y)) <= square(chip.radius);
}

}  // namespace baize::tests::direct
