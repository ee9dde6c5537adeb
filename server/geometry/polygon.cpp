#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/assert.hpp"
#include "geometry/contact.hpp"
#include "geometry/shapes.hpp"

namespace baize::geometry {
namespace {

constexpr std::size_t kEdgesPerChain = 8;
// Passing over a chain costs one scan. Testing an edge, and measuring the distance to one that is
// near, cost about this many.
constexpr std::size_t kScansPerEdge = 2;
constexpr std::size_t kScansPerDistance = 4;

// Ordered so that the least of several edges' answers is the answer for all of them.
enum class Distance : std::uint8_t { kUnderRadius, kRadius, kOverRadius };

template <typename Number>
Distance compare(const Number& squared_distance, const Number& squared_radius) {
  if (squared_distance > squared_radius) return Distance::kOverRadius;
  return squared_distance == squared_radius ? Distance::kRadius : Distance::kUnderRadius;
}

// Gives twice the area of the triangle, which is positive if `point` lies to the left of the edge.
// The differences of coordinates are at most 2e9, so this fits in 64 bits.
std::int64_t cross(Point from, Point to, Point point) {
  return (std::int64_t{to.x} - from.x) * (std::int64_t{point.y} - from.y) -
         (std::int64_t{to.y} - from.y) * (std::int64_t{point.x} - from.x);
}

// Compares the distance between an edge and a chip's centre with the chip's radius.
Distance distance_to_edge(Point from, Point to, const Circle& chip) {
  const Point center = chip.center();
  const std::int64_t squared_length = squared_distance(from, to);
  const std::int64_t along = (std::int64_t{to.x} - from.x) * (std::int64_t{center.x} - from.x) +
                             (std::int64_t{to.y} - from.y) * (std::int64_t{center.y} - from.y);
  if (along <= 0) return compare(squared_distance(from, center), square(chip.radius));
  if (along >= squared_length) return compare(squared_distance(to, center), square(chip.radius));

  // The nearest point lies between the ends, at the distance cross / length. Both sides of the
  // comparison are squared and multiplied by the squared length, which takes up to 126 bits.
  using Wide = boost::multiprecision::uint128_t;
  const auto wide = [](std::int64_t number) { return Wide(static_cast<std::uint64_t>(number)); };
  const Wide area = wide(std::abs(cross(from, to, center)));
  return compare<Wide>(area * area, wide(square(chip.radius)) * wide(squared_length));
}

// Tells whether the two points lie on different sides of the horizontal line through `point`. A
// point on the line counts as below it, so a corner there is crossed once or not at all.
bool straddles(Point from, Point to, Point point) { return (from.y > point.y) != (to.y > point.y); }

}  // namespace

Polygon::Polygon(const std::vector<std::vector<Point>>& rings) {
  BAIZE_ASSERT(!rings.empty());
  auto data = std::make_shared<Data>();
  // The spans below need the points to stay where they are.
  std::size_t count = 0;
  for (const std::vector<Point>& ring : rings) count += ring.size() + 1;
  data->points.reserve(count);

  for (const std::vector<Point>& ring : rings) {
    BAIZE_ASSERT(ring.size() >= kMinRingPoints);
    data->points.insert(data->points.end(), ring.begin(), ring.end());
    data->points.push_back(ring.front());
    const auto closed = std::span<const Point>(data->points).last(ring.size() + 1);
    data->rings.push_back(closed.first(ring.size()));
    for (std::size_t first = 0; first < ring.size(); first += kEdgesPerChain) {
      const std::size_t edges = std::min(kEdgesPerChain, ring.size() - first);
      Chain chain{geometry::bounds(closed[first]), closed.subspan(first, edges + 1)};
      for (const Point point : chain.points) chain.box = joined(chain.box, geometry::bounds(point));
      data->box = data->chains.empty() ? chain.box : joined(data->box, chain.box);
      data->chains.push_back(chain);
    }
  }
  data_ = std::move(data);
}

// One pass over the edges finds the nearest of them, and counts those that a ray crosses on its way
// from the chip's centre to the right. The centre is in the polygon if that count is odd.
Contact contact_with(const Polygon& polygon, const Circle& chip, WorkMeter& work) {
  const Point center = chip.center();
  const Rect reach = bounds(chip);
  Distance nearest = Distance::kOverRadius;
  bool is_odd = false;
  bool is_on_edge = false;
  work.scan(polygon.chains().size());
  for (const auto& [box, points] : polygon.chains()) {
    if (!touches(box, reach)) {
      // A chain that lies wholly to the right crosses the ray an odd number of times exactly if its
      // two ends are on different sides of it.
      is_odd ^= box.min_x > center.x && straddles(points.front(), points.back(), center);
      continue;
    }
    work.scan(kScansPerEdge * points.size());
    for (std::size_t index = 1; index < points.size(); ++index) {
      const Point from = points[index - 1];
      const Point to = points[index];
      const std::int64_t side = cross(from, to, center);
      is_odd ^= straddles(from, to, center) && (side > 0) == (to.y > from.y);
      const Rect edge = joined(bounds(from), bounds(to));
      if (!touches(edge, reach)) continue;
      is_on_edge |= side == 0 && contains(edge, center);
      if (nearest == Distance::kUnderRadius) continue;
      work.scan(kScansPerDistance);
      nearest = std::min(nearest, distance_to_edge(from, to, chip));
    }
  }
  if (is_odd || is_on_edge)
    return nearest == Distance::kUnderRadius ? Contact::kCenter : Contact::kInside;
  return nearest == Distance::kOverRadius ? Contact::kNone : Contact::kTouch;
}

}  // namespace baize::geometry
