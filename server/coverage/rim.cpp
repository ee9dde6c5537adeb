#include "coverage/rim.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "geometry/contact.hpp"

namespace baize::coverage {
namespace {

using geometry::Side;
using geometry::square;

// An angle is wrong by under 24 × 2^-53, so two that differ by more than this are in their true
// order. Two that differ by less are within 10^-13 radians, while the two crossings of lattice rims
// that are not tangent are over 10^-12 radians apart.
constexpr double kAngleSlack = 0x1p-46;
constexpr double kFullTurn = 4.0;

// Inside a pile, the top few neighbours take the whole rim and the rest need no order.
constexpr std::size_t kFirstSort = 16;
constexpr std::size_t kFewNeighbours = 32;
constexpr std::size_t kFewMarks = 16;

// Rises with the true angle, at between half and all of its rate, and needs no trigonometry.
double angle_of(geometry::Approximate offset) {
  const double rise = offset.x / (std::abs(offset.x) + std::abs(offset.y));
  return 2.0 - std::copysign(1.0 + rise, offset.y);
}

bool is_tangent(const Circle& a, const Circle& b) {
  const std::int64_t distance = geometry::squared_distance(a.center(), b.center());
  return distance == square(a.radius + b.radius) || distance == square(a.radius - b.radius);
}

}  // namespace

void Rim::share(const Circle& circle, Slot slot, std::span<const Disc> neighbours) {
  circle_ = circle;
  slot_ = slot;
  marks_.clear();
  corners_.clear();
  anchor_is_free_ = true;
  lies_on_chip_ = false;

  order_.resize(neighbours.size());
  std::size_t sorted = 0;
  if (neighbours.size() <= kFewNeighbours) {
    sort_few(neighbours);
    sorted = neighbours.size();
  } else {
    for (std::size_t index = 0; index < neighbours.size(); ++index) {
      order_[index] = std::uint64_t{neighbours[index].slot} << 32U | index;
    }
  }
  for (std::size_t next = 0; next < order_.size() && has_free_arc(); ++next) {
    if (next == sorted) sorted = sort_more(sorted);
    give_share(neighbours[static_cast<std::uint32_t>(order_[next])]);
  }
  for (const Mark& mark : marks_)
    corners_.push_back({mark.offset, mark.neighbour, mark.side, kFelt});
}

// A neighbour's place is the number of higher ones. Counting them has no branch to mispredict, and
// compiles to vector instructions.
void Rim::sort_few(std::span<const Disc> neighbours) {
  // Shifted into the range of signed numbers, which are all that SSE2 compares.
  std::array<std::int32_t, kFewNeighbours> slots{};
  std::array<std::int32_t, kFewNeighbours> places{};
  const std::size_t count = neighbours.size();
  for (std::size_t index = 0; index < count; ++index)
    slots[index] = static_cast<std::int32_t>(neighbours[index].slot ^ 0x8000'0000U);
  constexpr std::size_t kLanes = 8;
  for (std::size_t first = 0; first < count; first += kLanes) {
    std::array<std::int32_t, kLanes> higher{};
    for (std::size_t other = 0; other < count; ++other) {
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        higher[lane] += slots[other] > slots[first + lane] ? 1 : 0;
    }
    std::copy(higher.begin(), higher.end(), &places[first]);
  }
  for (std::size_t index = 0; index < count; ++index)
    order_[static_cast<std::size_t>(places[index])] = index;
}

// Puts the next highest neighbours in order, and gives how many are in order now.
std::size_t Rim::sort_more(std::size_t sorted) {
  const std::size_t end = std::min(order_.size(), std::max(kFirstSort, 4 * sorted));
  const auto first = order_.begin() + static_cast<std::ptrdiff_t>(sorted);
  const auto last = order_.begin() + static_cast<std::ptrdiff_t>(end);
  std::nth_element(first, last, order_.end(), std::greater<>());
  std::sort(first, last, std::greater<>());
  return end;
}

void Rim::give_share(const Disc& taker) {
  const bool is_below = taker.slot < slot_;
  switch (geometry::cut(circle_, taker.circle, !is_below)) {
    case geometry::Cut::kMisses:
      return;
    case geometry::Cut::kSwallows:
      close(0, marks_.size(), taker);
      marks_.clear();
      anchor_is_free_ = false;
      lies_on_chip_ |= is_below;
      return;
    case geometry::Cut::kCrosses:
      break;
  }

  const bool wraps = holds_anchor(taker);
  const auto offsets = geometry::crossing_offsets(circle_, taker.circle);
  const auto mark = [&](geometry::Approximate offset, Side side) {
    double angle = angle_of(offset);
    if (angle < kAngleSlack || angle > kFullTurn - kAngleSlack) {
      angle = wraps == (side == Side::kEnter) ? kFullTurn : 0.0;
    }
    return Mark{angle, offset, &taker, side};
  };
  const Mark enter = mark(offsets[0], Side::kEnter);
  const Mark leave = mark(offsets[1], Side::kLeave);
  const auto [from, to] = ranks(enter, leave);
  const bool enter_is_free = anchor_is_free_ == (from % 2 == 0);
  const bool leave_is_free = anchor_is_free_ == (to % 2 == 0);
  if (!enter_is_free && (wraps ? from == marks_.size() && to == 0 : from == to)) return;
  const auto at = [this](std::size_t index) {
    return marks_.begin() + static_cast<std::ptrdiff_t>(index);
  };

  lies_on_chip_ |= is_below;
  if (wraps) {
    close(0, to, taker);
    close(from, marks_.size(), taker);
    marks_.erase(at(from), marks_.end());
    marks_.erase(marks_.begin(), at(to));
    anchor_is_free_ = false;
  } else {
    close(from, to, taker);
    marks_.erase(at(from), at(to));
  }
  if (leave_is_free) marks_.insert(wraps ? marks_.begin() : at(from), leave);
  if (enter_is_free) marks_.insert(wraps ? marks_.end() : at(from), enter);
}

// The taker is the highest chip that holds these marks. It hides them, or it lies under them.
void Rim::close(std::size_t first, std::size_t last, const Disc& taker) {
  if (taker.slot > slot_) return;
  for (; first < last; ++first) {
    const Mark& mark = marks_[first];
    corners_.push_back({mark.offset, mark.neighbour, mark.side, taker.face});
  }
}

bool Rim::holds_anchor(const Disc& disc) const {
  const Point point = anchor(circle_);
  const std::int64_t distance = geometry::squared_distance(disc.circle.center(), point);
  if (distance != square(disc.circle.radius)) return distance < square(disc.circle.radius);
  // The higher of the two grows more: the disc over the anchor, or the anchor towards +x.
  return disc.slot > slot_ || disc.circle.x > point.x;
}

// The rank of each, by counting if the marks are few and none is too close to call.
inline std::pair<std::size_t, std::size_t> Rim::ranks(const Mark& enter, const Mark& leave) const {
  if (marks_.size() <= kFewMarks) {
    std::size_t from = 0;
    std::size_t to = 0;
    double nearest = kFullTurn;
    for (const Mark& mark : marks_) {
      from += static_cast<std::size_t>(mark.angle < enter.angle);
      to += static_cast<std::size_t>(mark.angle < leave.angle);
      nearest = std::min(
          {nearest, std::abs(mark.angle - enter.angle), std::abs(mark.angle - leave.angle)});
    }
    if (nearest > kAngleSlack) return {from, to};
  }
  return {rank(enter), rank(leave)};
}

// How many marks come before this one.
std::size_t Rim::rank(const Mark& mark) const {
  const auto is_before = [&](const Mark& other) {
    const double gap = mark.angle - other.angle;
    return std::abs(gap) > kAngleSlack ? gap > 0 : precedes(other, mark);
  };
  return static_cast<std::size_t>(std::partition_point(marks_.begin(), marks_.end(), is_before) -
                                  marks_.begin());
}

// The exact order of two neighbours' marks whose angles are too close to tell apart.
bool Rim::precedes(const Mark& a, const Mark& b) const {
  const Circle& first = a.neighbour->circle;
  const Circle& second = b.neighbour->circle;
  if (!is_tangent(circle_, second)) return lies_in(a, *b.neighbour) == (b.side == Side::kLeave);
  if (!is_tangent(circle_, first)) return lies_in(b, *a.neighbour) == (a.side == Side::kEnter);

  // Both touch the rim at the same point, since distinct points of tangency are rational and so
  // over 10^-9 radians apart. Each makes two marks infinitely close to it. Between them lies all
  // that it takes or, if it surrounds the rim, all that it spares.
  const bool first_surrounds = geometry::contains(first, circle_);
  const bool second_surrounds = geometry::contains(second, circle_);
  const bool a_is_between = lies_in(a, *b.neighbour) != second_surrounds;
  return a_is_between ? (b.side == Side::kLeave) != second_surrounds
                      : (a.side == Side::kEnter) != first_surrounds;
}

bool Rim::lies_in(const Mark& mark, const Disc& disc) const {
  const Disc& neighbour = *mark.neighbour;
  const geometry::Crossing crossing =
      neighbour.slot > slot_
          ? geometry::Crossing{neighbour.circle, circle_, mark.side}
          : geometry::Crossing{circle_, neighbour.circle, geometry::opposite(mark.side)};
  return geometry::contains(disc.circle, geometry::height(disc.slot, slot_, neighbour.slot),
                            crossing);
}

}  // namespace baize::coverage
