#pragma once

// Exact relations between closed shapes, in integers.

#include <algorithm>
#include <cstdint>
#include <variant>

#include "base/work_meter.hpp"
#include "geometry/shapes.hpp"

namespace baize::geometry {

constexpr std::int64_t square(std::int64_t value) { return value * value; }

constexpr std::int64_t squared_distance(Point a, Point b) {
  return square(std::int64_t{a.x} - b.x) + square(std::int64_t{a.y} - b.y);
}

constexpr bool contains(const Circle& circle, Point point) {
  return squared_distance(circle.center(), point) <= square(circle.radius);
}

constexpr bool contains(const Rect& rect, Point point) {
  return rect.min_x <= point.x && point.x <= rect.max_x && rect.min_y <= point.y &&
         point.y <= rect.max_y;
}

constexpr bool contains(const Circle& outer, const Circle& inner) {
  return outer.radius >= inner.radius &&
         squared_distance(outer.center(), inner.center()) <= square(outer.radius - inner.radius);
}

constexpr bool contains(const Rect& outer, const Circle& inner) {
  return contains(grown(outer, -inner.radius), inner.center());
}

// Two shapes touch if they share at least one point.
constexpr bool touches(const Circle& a, const Circle& b) {
  return squared_distance(a.center(), b.center()) <= square(a.radius + b.radius);
}

constexpr bool touches(const Rect& rect, const Circle& circle) {
  return contains(circle, Point{std::clamp(circle.x, rect.min_x, rect.max_x),
                                std::clamp(circle.y, rect.min_y, rect.max_y)});
}

// This tests the signs of the common width and height at once. A branch for each side would be
// mispredicted in a scan over many zones.
constexpr bool touches(const Rect& a, const Rect& b) {
  const Rect common = clipped(a, b);
  return ((std::int64_t{common.max_x} - common.min_x) |
          (std::int64_t{common.max_y} - common.min_y)) >= 0;
}

// Two circles overlap if they share some area, which tangent circles do not.
constexpr bool overlaps(const Circle& a, const Circle& b) {
  return squared_distance(a.center(), b.center()) < square(a.radius + b.radius);
}

// How a chip meets a zone, from the weakest contact to the strongest: not at all, in some point,
// with its centre in the zone, or with all of it in the zone.
enum class Contact : std::uint8_t { kNone, kTouch, kCenter, kInside };

// This is for a circle or a rect, whose constant cost the caller counts.
template <typename Kind>
constexpr Contact contact_with(const Kind& shape, const Circle& chip, WorkMeter& /*work*/) {
  if (!touches(shape, chip)) return Contact::kNone;
  if (!contains(shape, chip.center())) return Contact::kTouch;
  return contains(shape, chip) ? Contact::kInside : Contact::kCenter;
}

// A chip is inside a polygon if its centre is in it and no edge is nearer than its radius. This
// counts the edges that it looks at.
Contact contact_with(const Polygon& polygon, const Circle& chip, WorkMeter& work);

// The strongest contact that holds between a zone and a chip. The chip's radius may be 0.
inline Contact contact(const Shape& zone, const Circle& chip, WorkMeter& work) {
  return std::visit([&](const auto& kind) { return contact_with(kind, chip, work); }, zone);
}

inline Contact contact(const Shape& zone, const Circle& chip) {
  WorkMeter work;
  return contact(zone, chip, work);
}

}  // namespace baize::geometry
