#pragma once

// Predicates for the points where two rims cross, and for whether such a point lies in a third
// disc. A disc's rim is the circle that bounds it.
//
// Ties are settled by symbolic perturbation: every disc grows by an infinitesimal, a higher disc by
// infinitely more than a lower one. Growing changes no chip's coverage. A covered chip stays
// covered, since the chips above it grow more than it does, and a visible one has free area that an
// infinitesimal cannot fill. But after it no two rims are tangent or equal, and no three meet in a
// point, so the engine has no special cases.
//
// A crossing is first tested by a floating-point filter, which may answer "unsure", and only then
// in exact integers.
//
// Error bound, with u = 2^-53. Every difference that could cancel is taken in exact 64-bit
// integers, so an offset from `crossing_offsets` is wrong by under 8u times the radius in each
// coordinate, however nearly tangent the rims are. With a centre added, that is under 2^-22 steps
// anywhere on the lattice. Squaring and comparing a distance costs under 4u times the radius, which
// is below 2^-24 steps. So a distance is wrong by under 2^-21 steps, and `DiscFilter` allows 2^-16.

#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "geometry/contact.hpp"
#include "geometry/shapes.hpp"

// The error bound rests on each operation being rounded as it is written.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Baize is not exact under -ffast-math or /fp:fast"
#endif
static_assert(FLT_EVAL_METHOD == 0, "On 32-bit x86, compile Baize with -msse2 -mfpmath=sse");

namespace baize::geometry {

// Where a rim lies relative to another disc, once both are grown: wholly outside that disc,
// crossing its rim at two points, or wholly inside it.
enum class RimRelation : std::uint8_t { kOutside, kCrossing, kInside };

constexpr RimRelation rim_relation(const Circle& rim, const Circle& other, bool other_is_above) {
  const std::int64_t distance = squared_distance(rim.center(), other.center());
  if (distance > square(rim.radius + other.radius)) return RimRelation::kOutside;
  const std::int64_t nested = square(rim.radius - other.radius);
  if (distance > nested) return RimRelation::kCrossing;
  // One disc lies within the other. Of two equal discs, the higher grows to be the larger.
  const bool other_is_larger =
      other.radius == rim.radius ? other_is_above : other.radius > rim.radius;
  // A disc that touches a lower, larger one from the inside grows through its rim.
  if (distance == nested && other_is_larger != other_is_above) return RimRelation::kCrossing;
  return other_is_larger ? RimRelation::kInside : RimRelation::kOutside;
}

// Going round a rim from the +x axis towards the +y axis, it enters the other disc and then leaves.
enum class Side : std::uint8_t { kEnter, kLeave };

constexpr Side opposite(Side side) { return side == Side::kEnter ? Side::kLeave : Side::kEnter; }

// Names one of the two points where rims cross, exactly and without coordinates. `side` says
// whether the lower rim enters or leaves the upper disc there.
struct Crossing {
  Circle upper;
  Circle lower;
  Side side = Side::kEnter;
};

struct ApproximatePoint {
  double x;
  double y;
};

// Gives the points where a rim enters and leaves another disc, relative to the rim's centre. The
// relation of the two must be kCrossing. Both points are the same distance along the line between
// the centres, and the same distance across it on either side:
//
//                          * leave
//                          | across
//     rim's centre o-------+-------o other's centre       +y is up
//                    along |
//                          * enter
//
// `along` and `across` are those distances times twice the distance between the centres.
inline std::array<ApproximatePoint, 2> crossing_offsets(const Circle& rim, const Circle& other) {
  const std::int64_t distance = squared_distance(rim.center(), other.center());
  const auto along = static_cast<double>(distance + square(rim.radius) - square(other.radius));
  const double across =
      std::sqrt(static_cast<double>(square(rim.radius + other.radius) - distance) *
                static_cast<double>(distance - square(rim.radius - other.radius)));
  const double scale = 0.5 / static_cast<double>(distance);
  const double x = other.x - rim.x;
  const double y = other.y - rim.y;
  return {{{(along * x + across * y) * scale, (along * y - across * x) * scale},
           {(along * x - across * y) * scale, (along * y + across * x) * scale}}};
}

// The floating-point filter, which tests a crossing's approximate position against a disc. If the
// point is neither surely inside nor surely outside, ask `contains`.
class DiscFilter {
 public:
  explicit DiscFilter(const Circle& disc)
      : x_(disc.x),
        y_(disc.y),
        inner_((disc.radius - kSlack) * (disc.radius - kSlack)),
        outer_((disc.radius + kSlack) * (disc.radius + kSlack)) {}

  bool surely_inside(ApproximatePoint point) const { return squared_distance(point) < inner_; }
  bool surely_outside(ApproximatePoint point) const { return squared_distance(point) > outer_; }

 private:
  static constexpr double kSlack = 0x1p-16;

  double squared_distance(ApproximatePoint point) const {
    return (point.x - x_) * (point.x - x_) + (point.y - y_) * (point.y - y_);
  }

  double x_;
  double y_;
  double inner_;
  double outer_;
};

// Where a third disc lies in the pile, compared with the two that make a crossing.
enum class Height : std::uint8_t { kBelowBoth, kBetween, kAboveBoth };

// Gives the height of `disc` from the three discs' places in the order, where greater is higher.
template <typename Place>
constexpr Height height(Place disc, Place one, Place other) {
  return static_cast<Height>(static_cast<int>(disc > one) + static_cast<int>(disc > other));
}

// Whether the crossing lies in the disc, once all three discs are grown. The answer is exact.
bool contains(const Circle& disc, Height height, const Crossing& crossing);

}  // namespace baize::geometry
