#pragma once

// Where two rims cross, and whether that point lies in a third disc.
//
// Ties are settled by one rule: every disc is grown by an infinitesimal, and a higher disc by
// infinitely more than a lower one. Growing changes no chip's coverage. A covered chip stays
// covered, since the chips above it grow more than it does, and a visible one has free area that an
// infinitesimal cannot fill. But after it no two rims are tangent or equal, and no three meet in a
// point, so the engine has no special cases.
//
// A crossing is first tested in doubles, which may answer "unsure", and then in integers.
//
// Error bound, with u = 2^-53. Every difference that could cancel is taken in exact 64-bit
// integers, so an offset from `crossing_offsets` is wrong by under 8u times the radius in each
// coordinate, however nearly tangent the rims are. With a centre added, that is under 2^-22 steps
// anywhere on the lattice. Squaring and comparing a distance costs under 4u times the radius, which
// is below 2^-24 steps. So a distance is wrong by under 2^-21 steps, and `Sieve` allows 2^-16.

#include <array>
#include <cmath>
#include <cstdint>

#include "geometry/contact.hpp"
#include "geometry/shapes.hpp"

namespace baize::geometry {

// How the disc `other` lies to the rim of a disc, once both are grown.
enum class Cut : std::uint8_t { kMisses, kCrosses, kSwallows };

constexpr Cut cut(const Circle& rim, const Circle& other, bool other_is_above) {
  const std::int64_t distance = squared_distance(rim.center(), other.center());
  if (distance > square(rim.radius + other.radius)) return Cut::kMisses;
  const std::int64_t nested = square(rim.radius - other.radius);
  if (distance > nested) return Cut::kCrosses;
  const bool other_is_larger =
      other.radius == rim.radius ? other_is_above : other.radius > rim.radius;
  // A disc that touches a lower, larger one from the inside grows through its rim.
  if (distance == nested && other_is_larger != other_is_above) return Cut::kCrosses;
  return other_is_larger ? Cut::kSwallows : Cut::kMisses;
}

// Going round a rim from the +x axis towards the +y axis, it enters the other disc and then leaves.
enum class Side : std::uint8_t { kEnter, kLeave };

constexpr Side opposite(Side side) { return side == Side::kEnter ? Side::kLeave : Side::kEnter; }

// One of the two points where rims cross, by its side on the lower rim.
struct Crossing {
  Circle upper;
  Circle lower;
  Side side = Side::kEnter;
};

struct Approximate {
  double x;
  double y;
};

// The points where a rim enters and leaves a disc that crosses it, relative to the rim's centre.
inline std::array<Approximate, 2> crossing_offsets(const Circle& rim, const Circle& other) {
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

// The fast test of a crossing's approximate position against a disc. If the point is neither surely
// inside nor surely outside, ask `contains`.
class Sieve {
 public:
  explicit Sieve(const Circle& disc)
      : x_(disc.x),
        y_(disc.y),
        inner_((disc.radius - kSlack) * (disc.radius - kSlack)),
        outer_((disc.radius + kSlack) * (disc.radius + kSlack)) {}

  bool surely_inside(Approximate point) const { return squared_distance(point) < inner_; }
  bool surely_outside(Approximate point) const { return squared_distance(point) > outer_; }

 private:
  static constexpr double kSlack = 0x1p-16;

  double squared_distance(Approximate point) const {
    return (point.x - x_) * (point.x - x_) + (point.y - y_) * (point.y - y_);
  }

  double x_;
  double y_;
  double inner_;
  double outer_;
};

// Where a third disc lies in the pile, compared with the two that make a crossing.
enum class Height : std::uint8_t { kBelowBoth, kBetween, kAboveBoth };

// From the three discs' places in the order.
constexpr Height height(std::uint32_t disc, std::uint32_t one, std::uint32_t other) {
  return static_cast<Height>(static_cast<int>(disc > one) + static_cast<int>(disc > other));
}

// Exact: whether the crossing lies in the disc, once all three are grown.
bool contains(const Circle& disc, Height height, const Crossing& crossing);

}  // namespace baize::geometry
