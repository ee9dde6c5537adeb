#include "command/picture/outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace baize::command {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

std::vector<Outline::Ring> rings_in_pixels(const v1::Polygon& polygon, const Frame& frame) {
  std::vector<Outline::Ring> rings;
  for (const v1::Ring& ring : polygon.rings()) {
    Outline::Ring& pixels = rings.emplace_back();
    for (const v1::Point& point : ring.points()) {
      pixels.push_back(frame.to_pixels(Point{point.x(), point.y()}));
    }
  }
  return rings;
}

}  // namespace

Outline::Outline(std::vector<Ring> rings) : rings_(std::move(rings)) {
  for (const Ring& ring : rings_) {
    for (std::size_t index = 0; index < ring.size(); ++index) {
      const Point& from = ring[index];
      const Point& to = ring[(index + 1) % ring.size()];
      if (from.x != to.x || from.y != to.y) edges_.push_back({from, to});
    }
  }
}

Outline::Outline(const v1::Polygon& polygon, const Frame& frame)
    : Outline(rings_in_pixels(polygon, frame)) {}

// A box that no edge enters is either wholly in the polygon or wholly outside it.
bool Outline::holds(const Box& box) const { return holds_middle_of(box) && !has_edge_in(box); }
bool Outline::overlaps(const Box& box) const { return holds_middle_of(box) || has_edge_in(box); }

double Outline::slope_near(const Point& point) const {
  double nearest = std::numeric_limits<double>::infinity();
  double slope = 0;
  for (const Edge& edge : edges_) {
    const double distance = edge.distance_to(point);
    if (distance >= nearest) continue;
    nearest = distance;
    slope = std::atan2(edge.to.y - edge.from.y, edge.to.x - edge.from.x) / kRadiansPerDegree;
  }
  return std::remainder(slope, 180);
}

Outline Outline::turned(const Point& pivot, double degrees) const {
  const double cosine = std::cos(degrees * kRadiansPerDegree);
  const double sine = std::sin(degrees * kRadiansPerDegree);
  std::vector<Ring> rings = rings_;
  for (Ring& ring : rings) {
    for (Point& point : ring) {
      const double x = point.x - pivot.x;
      const double y = point.y - pivot.y;
      point = {pivot.x + x * cosine - y * sine, pivot.y + x * sine + y * cosine};
    }
  }
  return Outline(std::move(rings));
}

// They are apart if their boxes are, or if the whole box lies to one side of the edge's line.
bool Outline::Edge::meets(const Box& box) const {
  if (std::max(from.x, to.x) < box.left || std::min(from.x, to.x) > box.right() ||
      std::max(from.y, to.y) < box.top || std::min(from.y, to.y) > box.bottom()) {
    return false;
  }
  const auto side = [this](double x, double y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  };
  const auto [least, most] =
      std::minmax({side(box.left, box.top), side(box.right(), box.top),
                   side(box.left, box.bottom()), side(box.right(), box.bottom())});
  return least <= 0 && most >= 0;
}

double Outline::Edge::distance_to(const Point& point) const {
  const double run = to.x - from.x;
  const double rise = to.y - from.y;
  const double along = std::clamp(
      ((point.x - from.x) * run + (point.y - from.y) * rise) / (run * run + rise * rise), 0.0, 1.0);
  return std::hypot(from.x + along * run - point.x, from.y + along * rise - point.y);
}

// A ray from a point in the polygon crosses an odd number of edges.
bool Outline::holds_middle_of(const Box& box) const {
  const double y = box.center_y();
  bool is_inside = false;
  for (const auto& [from, to] : edges_) {
    if ((from.y > y) == (to.y > y)) continue;
    const double crossing = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
    if (crossing > box.center_x()) is_inside = !is_inside;
  }
  return is_inside;
}

bool Outline::has_edge_in(const Box& box) const {
  return std::any_of(edges_.begin(), edges_.end(),
                     [&box](const Edge& edge) { return edge.meets(box); });
}

}  // namespace baize::command
