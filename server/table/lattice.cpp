#include "table/lattice.hpp"

#include <cmath>
#include <optional>
#include <vector>

namespace baize::table {
namespace {

using geometry::kMaxCoordinate;
using geometry::Length;
using geometry::to_units;

[[noreturn]] void refuse_range(const char* relation, std::int64_t bound, const Field& field) {
  refuse(Code::kInvalidArgument, std::string("must be ") + relation + " " + to_text(bound), field,
         to_units(bound));
}

Length read_length(double units, Length min, Length max, const Field& field) {
  if (!std::isfinite(units)) refuse(Code::kInvalidArgument, "must be a finite number", field);
  if (const std::optional<Length> steps = geometry::to_length(units, min, max)) return *steps;
  if (units < to_units(min)) refuse_range("at least", min, field);
  refuse_range("at most", max, field);
}

Length read_far_edge(Length near, double size, const Field& field) {
  const std::int64_t far = std::int64_t{near} + read_length(size, 0, 2 * kMaxCoordinate, field);
  if (far > kMaxCoordinate) {
    refuse(Code::kInvalidArgument, "puts the far corner beyond " + to_text(kMaxCoordinate), field,
           to_units(kMaxCoordinate));
  }
  return static_cast<Length>(far);
}

geometry::Shape read_kind(input::NoShape /*none*/, const Limits& /*limits*/, const Field& shape) {
  refuse(Code::kInvalidArgument, "must be a circle, a rect or a polygon", shape);
}

geometry::Shape read_kind(const input::Circle& circle, const Limits& /*limits*/,
                          const Field& shape) {
  const Field field = shape.child("circle");
  const auto [x, y] = read_point(circle.center, field);
  return geometry::Circle{
      x, y, read_length(circle.radius, 0, geometry::kMaxRadius, field.child("radius"))};
}

geometry::Shape read_kind(const input::Rect& rect, const Limits& /*limits*/, const Field& shape) {
  const Field field = shape.child("rect");
  const auto [x, y] = read_point(rect.corner, field);
  return geometry::Rect{x, y, read_far_edge(x, rect.width, field.child("width")),
                        read_far_edge(y, rect.height, field.child("height"))};
}

geometry::Shape read_kind(const input::Polygon& polygon, const Limits& limits, const Field& shape) {
  const Field field = shape.child("polygon");
  if (polygon.rings.empty()) refuse(Code::kInvalidArgument, "has no ring of points", field);
  std::size_t points = 0;
  for (const std::vector<input::Point>& ring : polygon.rings) points += ring.size();
  require_at_most(points, limits.points_per_shape, "points in a shape", field);

  std::vector<std::vector<geometry::Point>> rings;
  for (const std::vector<input::Point>& given : polygon.rings) {
    const Field ring = field.child("rings", rings.size());
    if (given.size() < geometry::kMinRingPoints) {
      refuse(Code::kInvalidArgument,
             "needs at least 3 points, and has " + std::to_string(given.size()), ring,
             static_cast<double>(geometry::kMinRingPoints));
    }
    rings.emplace_back();
    for (std::size_t index = 0; index < given.size(); ++index)
      rings.back().push_back(read_point(given[index], ring.child("points", index)));
  }
  return geometry::Polygon(rings);
}

}  // namespace

std::string to_text(std::int64_t steps) {
  std::string number = std::to_string(to_units(steps));
  number.erase(number.find_last_not_of('0') + 1);
  if (number.back() == '.') number.pop_back();
  return number;
}

geometry::Point read_point(input::Point point, const Field& field) {
  return {read_length(point.x, -kMaxCoordinate, kMaxCoordinate, field.child("x")),
          read_length(point.y, -kMaxCoordinate, kMaxCoordinate, field.child("y"))};
}

Length read_chip_radius(double radius, const Field& field) {
  return read_length(radius, 1, geometry::kMaxRadius, field);
}

geometry::Shape read_shape(const input::Shape& shape, const Limits& limits, const Field& field) {
  return std::visit([&](const auto& kind) { return read_kind(kind, limits, field); }, shape);
}

}  // namespace baize::table
