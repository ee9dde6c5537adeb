#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace baize::geometry {

// A coordinate or size in steps of 0.0001 of the game's unit. All geometry is exact on this
// lattice.
using Length = std::int32_t;

inline constexpr double kStepsPerUnit = 10'000.0;

// These limits keep the predicates from overflowing: the squared distance between any two points
// fits in 63 bits.
inline constexpr Length kMaxCoordinate = 1'000'000'000;
inline constexpr Length kMaxRadius = 100'000'000;

// `units` must be finite and small enough for the result to fit.
inline std::int64_t to_steps(double units) { return std::llround(units * kStepsPerUnit); }

// Rounds a length from outside, which may be any number. It gives nothing unless the result lies
// from `min` to `max`. A negative size is a mistake even if it rounds to zero.
inline std::optional<Length> to_length(double units, Length min, Length max) {
  // This is far enough out to be refused, and near enough for the rounding to be defined.
  constexpr double kFar = 1e9;
  if (std::isnan(units) || std::abs(units) > kFar || (min >= 0 && units < 0)) return std::nullopt;
  const std::int64_t steps = to_steps(units);
  if (steps < min || steps > max) return std::nullopt;
  return static_cast<Length>(steps);
}

constexpr double to_units(std::int64_t steps) { return static_cast<double>(steps) / kStepsPerUnit; }

struct Point {
  Length x = 0;
  Length y = 0;

  bool operator==(const Point&) const = default;
};

// A closed disc.
struct Circle {
  Length x = 0;
  Length y = 0;
  Length radius = 0;

  constexpr Point center() const { return {x, y}; }
  bool operator==(const Circle&) const = default;
};

// Whether the circle has some area and lies within the limits that the exact predicates rely on.
constexpr bool is_valid_chip(const Circle& circle) {
  return -kMaxCoordinate <= circle.x && circle.x <= kMaxCoordinate && -kMaxCoordinate <= circle.y &&
         circle.y <= kMaxCoordinate && 0 < circle.radius && circle.radius <= kMaxRadius;
}

// A closed rectangle along the axes, by its least and greatest corners.
struct Rect {
  Length min_x = 0;
  Length min_y = 0;
  Length max_x = 0;
  Length max_y = 0;

  bool operator==(const Rect&) const = default;
};

inline constexpr std::size_t kMinRingPoints = 3;

// One or more closed rings of points. A point is in the polygon if it lies on an edge, or inside an
// odd number of the rings. They may wind either way, repeat points, cross or have no area. A
// polygon never changes, so its copies share their points.
class Polygon {
 public:
  // A few edges in a row, with their bounding box, so that a search can pass over all of them.
  struct Chain {
    Rect box;
    // Each edge runs from one of these to the next.
    std::span<const Point> points;
  };

  explicit Polygon(const std::vector<std::vector<Point>>& rings);

  // Gives the rings as they were given.
  std::span<const std::span<const Point>> rings() const { return data_->rings; }
  // Together the chains have every edge once.
  std::span<const Chain> chains() const { return data_->chains; }
  const Rect& box() const { return data_->box; }
  // Counts the points of all rings.
  std::size_t size() const { return data_->points.size() - data_->rings.size(); }

 private:
  struct Data {
    std::vector<Chain> chains;
    // Each ring's points are followed by its first point again.
    std::vector<Point> points;
    std::vector<std::span<const Point>> rings;
    Rect box;
  };

  std::shared_ptr<const Data> data_;
};

using Shape = std::variant<Circle, Rect, Polygon>;

// Only a polygon has points.
inline std::size_t count_points(const Shape& shape) {
  const Polygon* polygon = std::get_if<Polygon>(&shape);
  return polygon == nullptr ? 0 : polygon->size();
}

constexpr Rect grown(const Rect& rect, Length margin) {
  return {rect.min_x - margin, rect.min_y - margin, rect.max_x + margin, rect.max_y + margin};
}

constexpr Rect bounds(Point point) { return {point.x, point.y, point.x, point.y}; }
constexpr Rect bounds(const Circle& circle) {
  return grown(bounds(circle.center()), circle.radius);
}
constexpr Rect bounds(const Rect& rect) { return rect; }
inline Rect bounds(const Polygon& polygon) { return polygon.box(); }
inline Rect bounds(const Shape& shape) {
  return std::visit([](const auto& kind) { return bounds(kind); }, shape);
}

// Gives the intersection. If that is empty, one of its minimums is greater than the maximum.
constexpr Rect clipped(const Rect& a, const Rect& b) {
  return {std::max(a.min_x, b.min_x), std::max(a.min_y, b.min_y), std::min(a.max_x, b.max_x),
          std::min(a.max_y, b.max_y)};
}

// Gives the smallest rect that contains both.
constexpr Rect joined(const Rect& a, const Rect& b) {
  return {std::min(a.min_x, b.min_x), std::min(a.min_y, b.min_y), std::max(a.max_x, b.max_x),
          std::max(a.max_y, b.max_y)};
}

// Between two steps of the lattice, this gives the lower.
constexpr Point middle(const Rect& rect) {
  return {std::midpoint(rect.min_x, rect.max_x), std::midpoint(rect.min_y, rect.max_y)};
}

// Bounds the distance from the rect's middle to any of its points. It is 0 for a single point.
inline Length reach_from_middle(const Rect& rect) {
  const auto [x, y] = middle(rect);
  const double distance = std::hypot(rect.max_x - x, rect.max_y - y);
  return distance == 0 ? 0 : static_cast<Length>(distance) + 2;
}

constexpr bool is_wide(const Rect& rect) {
  return std::int64_t{rect.max_x} - rect.min_x >= std::int64_t{rect.max_y} - rect.min_y;
}

// Cuts the longer side in two. The rect must be more than a single point.
constexpr std::array<Rect, 2> halves(const Rect& rect) {
  const auto [x, y] = middle(rect);
  const auto [min_x, min_y, max_x, max_y] = rect;
  if (is_wide(rect)) return {{{min_x, min_y, x, max_y}, {x + 1, min_y, max_x, max_y}}};
  return {{{min_x, min_y, max_x, y}, {min_x, y + 1, max_x, max_y}}};
}

}  // namespace baize::geometry
