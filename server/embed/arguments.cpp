#include "embed/arguments.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "embed/error.hpp"

namespace baize::embed {
namespace {

using geometry::kMaxCoordinate;
using geometry::Length;

Length read_length(double units, Length min, Length max) {
  require(!std::isnan(units), BAIZE_ERROR_NOT_A_NUMBER);
  const std::optional<Length> steps = geometry::to_length(units, min, max);
  require(steps.has_value(), BAIZE_ERROR_OUT_OF_RANGE);
  return *steps;
}

geometry::Rect read_rect(const baize_shape& shape) {
  const auto [x, y] = read_point(shape.x, shape.y);
  return {x, y, x + read_length(shape.width, 0, kMaxCoordinate - x),
          y + read_length(shape.height, 0, kMaxCoordinate - y)};
}

geometry::Polygon read_polygon(const baize_shape& shape) {
  require(shape.ring_count != 0, BAIZE_ERROR_BAD_SHAPE);
  require(shape.ring_sizes != nullptr, BAIZE_ERROR_NULL_POINTER);
  std::vector<std::vector<geometry::Point>> rings;
  const double* next = shape.points;
  for (const std::uint32_t size : std::span(shape.ring_sizes, shape.ring_count)) {
    require(size >= geometry::kMinRingPoints, BAIZE_ERROR_BAD_SHAPE);
    require(next != nullptr, BAIZE_ERROR_NULL_POINTER);
    std::vector<geometry::Point>& ring = rings.emplace_back();
    for (; ring.size() < size; next += 2) ring.push_back(read_point(next[0], next[1]));
  }
  return geometry::Polygon(rings);
}

}  // namespace

geometry::Point read_point(double x, double y) {
  return {read_length(x, -kMaxCoordinate, kMaxCoordinate),
          read_length(y, -kMaxCoordinate, kMaxCoordinate)};
}

geometry::Circle read_circle(double x, double y, double radius, Length min_radius) {
  const geometry::Point center = read_point(x, y);
  return {center.x, center.y, read_length(radius, min_radius, geometry::kMaxRadius)};
}

geometry::Shape read_shape(const baize_shape& shape) {
  switch (shape.kind) {
    case BAIZE_SHAPE_CIRCLE:
      return read_circle(shape.x, shape.y, shape.radius, 0);
    case BAIZE_SHAPE_RECT:
      return read_rect(shape);
    case BAIZE_SHAPE_POLYGON:
      return read_polygon(shape);
    default:
      throw Error{BAIZE_ERROR_BAD_SHAPE};
  }
}

}  // namespace baize::embed
