#include "geometry/center.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <queue>
#include <vector>

#include "geometry/contact.hpp"

namespace baize::geometry {
namespace {

// The search looks at no more cells than this. It also ends once no point can be deeper than the
// best by more than this factor.
constexpr int kMaxCells = 1'000;
constexpr double kWorthFinding = 1.01;
// In a band of even width many points are about as deep as the deepest. Of those within this share
// of its depth, the one nearest to the middle of the box is taken.
constexpr double kNearlyAsDeep = 0.98;
constexpr std::size_t kMaxChords = 16;

// Calls visit(from, to) for each edge.
template <typename Visit>
void for_each_edge(const Polygon& polygon, const Visit& visit) {
  for (const Polygon::Chain& chain : polygon.chains()) {
    for (std::size_t index = 1; index < chain.points.size(); ++index)
      visit(chain.points[index - 1], chain.points[index]);
  }
}

// Gives the distance to the nearest edge, which is negative outside of the polygon. Only the sign
// is exact.
double depth_at(const Polygon& polygon, Point point) {
  double least = std::numeric_limits<double>::infinity();
  for_each_edge(polygon, [&](Point from, Point to) {
    const double edge_x = to.x - from.x;
    const double edge_y = to.y - from.y;
    const double x = point.x - from.x;
    const double y = point.y - from.y;
    const double squared_length = std::max(1.0, edge_x * edge_x + edge_y * edge_y);
    const double along = std::clamp((x * edge_x + y * edge_y) / squared_length, 0.0, 1.0);
    least = std::min(least, std::pow(x - along * edge_x, 2) + std::pow(y - along * edge_y, 2));
  });
  WorkMeter work;
  const bool is_in = contact_with(polygon, {point.x, point.y, 0}, work) != Contact::kNone;
  return is_in ? std::sqrt(least) : -std::max(std::sqrt(least), std::numeric_limits<double>::min());
}

// Gives the middle of the longest stretch of a horizontal line that lies in the polygon.
std::optional<Point> middle_of_chord(const Polygon& polygon, Length y) {
  std::vector<double> crossings;
  for_each_edge(polygon, [&](Point from, Point to) {
    if ((from.y > y) == (to.y > y)) return;
    const double share = static_cast<double>(y - from.y) / (to.y - from.y);
    crossings.push_back(from.x + share * (to.x - from.x));
  });
  std::sort(crossings.begin(), crossings.end());
  std::optional<Point> middle;
  double longest = 0;
  for (std::size_t index = 1; index < crossings.size(); index += 2) {
    const double length = crossings[index] - crossings[index - 1];
    if (length <= longest) continue;
    longest = length;
    middle = Point{static_cast<Length>(std::lround(crossings[index] - length / 2)), y};
  }
  return middle;
}

// A best-first search over ever smaller cells of the polygon's box. No point of a cell is deeper
// than its middle by more than the distance between them, so most cells are never split.
class PoleSearch {
 public:
  explicit PoleSearch(const Polygon& polygon) : polygon_(polygon) {}

  Point run() && {
    // A corner is in the polygon even if that has no area.
    tried_.push_back({polygon_.rings()[0][0], 0});
    add(polygon_.box());
    try_chords();
    for (int count = 0; count < kMaxCells && !cells_.empty(); count += 2) {
      const Cell cell = cells_.top();
      cells_.pop();
      if (cell.max_depth <= kWorthFinding * best_depth_) break;
      for (const Rect& half : halves(cell.box)) add(half);
    }
    std::erase_if(tried_,
                  [this](const Tried& one) { return one.depth < kNearlyAsDeep * best_depth_; });
    const auto off_middle = [this](const Tried& one) {
      return squared_distance(one.point, middle(polygon_.box()));
    };
    const auto is_nearer = [&](const Tried& a, const Tried& b) {
      return off_middle(a) < off_middle(b);
    };
    return std::min_element(tried_.begin(), tried_.end(), is_nearer)->point;
  }

 private:
  struct Tried {
    Point point;
    double depth;
  };
  struct Cell {
    Rect box;
    double max_depth;

    bool operator<(const Cell& other) const { return max_depth < other.max_depth; }
  };

  // A sliver can slip between the middles of all the cells, but a line across it cannot miss it.
  void try_chords() {
    const std::size_t stride = 1 + polygon_.size() / kMaxChords;
    std::size_t count = 0;
    for_each_edge(polygon_, [&](Point from, Point to) {
      if (count++ % stride != 0) return;
      if (const auto point = middle_of_chord(polygon_, std::midpoint(from.y, to.y)))
        try_point(*point);
    });
  }

  double try_point(Point point) {
    const double depth = depth_at(polygon_, point);
    tried_.push_back({point, depth});
    best_depth_ = std::max(best_depth_, depth);
    return depth;
  }

  void add(const Rect& box) {
    const double depth = try_point(middle(box));
    if (const Length reach = reach_from_middle(box); reach != 0) cells_.push({box, depth + reach});
  }

  const Polygon& polygon_;
  std::vector<Tried> tried_;
  double best_depth_ = 0;
  std::priority_queue<Cell> cells_;
};

Point center_of(const Circle& circle) { return circle.center(); }
Point center_of(const Rect& rect) { return middle(rect); }
Point center_of(const Polygon& polygon) { return PoleSearch(polygon).run(); }

}  // namespace

Point find_center(const Shape& shape) {
  return std::visit([](const auto& kind) { return center_of(kind); }, shape);
}

}  // namespace baize::geometry
