#include "geometry/crossing.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace baize::geometry {
namespace {

__extension__ using Wide = __int128;

int sign(Wide value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

// The sign of a + b√c. Here |a| < 2^121, |b| < 2^60 and 0 <= c < 2^111, so the squares fit.
int sign(Wide a, Wide b, Wide c) {
  const int root = c == 0 ? 0 : sign(b);
  if (sign(a) * root >= 0) return a != 0 ? sign(a) : root;
  using boost::multiprecision::int256_t;
  const int256_t left = int256_t(a) * int256_t(a);
  const int256_t right = int256_t(b * b) * int256_t(c);
  return sign(a) * sign(left.compare(right));
}

}  // namespace

bool contains(const Circle& disc, Height height, const Crossing& crossing) {
  const Circle& upper = crossing.upper;
  const Circle& lower = crossing.lower;

  // From the lower centre, with d to the upper centre and e to the disc's, the crossing is at
  // (along·d + turn·√across·d⊥) / 2d².
  const Wide dx = Wide{upper.x} - lower.x;
  const Wide dy = Wide{upper.y} - lower.y;
  const Wide ex = Wide{disc.x} - lower.x;
  const Wide ey = Wide{disc.y} - lower.y;
  const Wide distance = dx * dx + dy * dy;
  const Wide along = distance + square(lower.radius) - square(upper.radius);
  const Wide across = (square(lower.radius + upper.radius) - distance) *
                      (distance - square(lower.radius - upper.radius));
  const Wide turn = crossing.side == Side::kLeave ? 1 : -1;
  const Wide dot = dx * ex + dy * ey;
  const Wide cross = turn * (dx * ey - dy * ex);

  const Wide power = ex * ex + ey * ey + square(lower.radius) - square(disc.radius);
  if (const int depth = sign(along * dot - power * distance, cross, across); depth != 0) {
    return depth > 0;
  }

  // Three rims meet here, and the highest grows the most.
  if (height == Height::kAboveBoth) return true;
  // The upper disc pushes the crossing along the lower rim. Does that lead into the disc?
  if (const int heading = sign(along * cross, -dot, across); heading != 0) return heading > 0;
  // The disc's rim is tangent to the lower rim, or is the same circle.
  return disc == lower ? height == Height::kBetween : contains(disc, lower);
}

}  // namespace baize::geometry
