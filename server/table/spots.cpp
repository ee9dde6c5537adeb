#include "table/spots.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "base/assert.hpp"
#include "geometry/contact.hpp"

namespace baize::table {
namespace {

using geometry::Circle;
using geometry::Contact;
using geometry::Length;
using geometry::Point;
using geometry::Rect;

// Apart from a polygon's edges, a draw or the test of a cell costs about as much as this many
// scans.
constexpr std::size_t kScansPerTest = 16;
// So many misses are allowed on top, so that an ordinary zone is never cut up.
constexpr std::size_t kFreeMisses = 16;

}  // namespace

Spots::Spots(const geometry::Shape& shape, Length radius, const Rect& area)
    : shape_(shape),
      radius_(radius),
      area_(geometry::clipped(area, geometry::grown(geometry::bounds(shape), -radius))),
      columns_(std::int64_t{area_.max_x} - area_.min_x + 1),
      rows_(std::int64_t{area_.max_y} - area_.min_y + 1) {
  if (columns_ > 0 && rows_ > 0) corners_.push_back({area_.min_x, area_.min_y});
}

std::optional<Circle> Spots::draw(Random& random, WorkMeter& work) {
  BAIZE_ASSERT(!empty());
  work.scan(kScansPerTest);
  const auto below = [&random](auto count) {
    return std::uniform_int_distribution<decltype(count)>(0, count - 1)(random);
  };
  const Point corner = corners_[below(corners_.size())];
  const std::int64_t x = corner.x + below(columns_);
  const std::int64_t y = corner.y + below(rows_);
  if (x <= area_.max_x && y <= area_.max_y) {
    const Circle chip{static_cast<Length>(x), static_cast<Length>(y), radius_};
    if (geometry::contact(shape_, chip, work) == Contact::kInside) return chip;
  }
  if (++misses_ > kFreeMisses + 2 * corners_.size()) halve_cells(work);
  return std::nullopt;
}

void Spots::halve_cells(WorkMeter& work) {
  misses_ = 0;
  const bool is_wide = columns_ >= rows_;
  std::int64_t& side = is_wide ? columns_ : rows_;
  // A cell of one point has only one half.
  const bool has_two_halves = side > 1;
  side = (side + 1) / 2;
  for (Point corner : std::exchange(corners_, {})) {
    if (may_hold_spot(corner, work)) corners_.push_back(corner);
    (is_wide ? corner.x : corner.y) += static_cast<Length>(side);
    if (has_two_halves && may_hold_spot(corner, work)) corners_.push_back(corner);
  }
}

// Every spot of the cell is within `reach` of its middle. If a chip fits at one of them, then it
// contains a chip at the middle that is smaller by that much. If the reach is larger than the
// radius, then the chip at least touches a circle of the difference there.
bool Spots::may_hold_spot(Point corner, WorkMeter& work) const {
  if (!geometry::contains(area_, corner)) return false;
  work.scan(kScansPerTest);
  const auto last = [](Length first, std::int64_t count, Length max) {
    return static_cast<Length>(std::min<std::int64_t>(first + count - 1, max));
  };
  const Rect cell{corner.x, corner.y, last(corner.x, columns_, area_.max_x),
                  last(corner.y, rows_, area_.max_y)};
  const auto [x, y] = geometry::middle(cell);
  const Length reach = geometry::reach_from_middle(cell);
  if (reach < radius_)
    return geometry::contact(shape_, {x, y, radius_ - reach}, work) == Contact::kInside;
  // The predicates are not exact for a larger circle than this.
  if (reach > geometry::kMaxRadius) return true;
  return geometry::contact(shape_, {x, y, reach - radius_}, work) != Contact::kNone;
}

}  // namespace baize::table
