#include "geometry/crossing.hpp"

#include <boost/config.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "base/assert.hpp"

namespace baize::geometry {
namespace {

// Where the compiler has no such type, as Microsoft's has not, Boost's gives the same answers.
#ifdef BOOST_HAS_INT128
using Wide = boost::int128_type;
#else
using Wide = boost::multiprecision::int128_t;
#endif

int sign(const Wide& value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

// Gives the sign of a + b√c. If the two terms have opposite signs, the one with the greater square
// wins. Here |a| < 2^121, |b| < 2^60 and 0 <= c < 2^111, so the squares fit in 256 bits.
int sign(const Wide& a, const Wide& b, const Wide& c) {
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

  // Take the lower centre as the origin. Let d lead to the upper centre, e to the disc's centre,
  // and d⊥ be d turned a quarter turn. The crossing is at p = (along·d + turn·√across·d⊥) / 2d².
  const Wide dx = Wide{upper.x} - lower.x;
  const Wide dy = Wide{upper.y} - lower.y;
  const Wide ex = Wide{disc.x} - lower.x;
  const Wide ey = Wide{disc.y} - lower.y;
  const Wide distance = dx * dx + dy * dy;
  const Wide along = distance + square(lower.radius) - square(upper.radius);
  const Wide across = (square(lower.radius + upper.radius) - distance) *
                      (distance - square(lower.radius - upper.radius));
  // The two rims have different centres, and do meet.
  BAIZE_ASSERT(distance > 0 && across >= 0);
  const Wide turn = crossing.side == Side::kLeave ? 1 : -1;
  const Wide dot = dx * ex + dy * ey;
  const Wide cross = turn * (dx * ey - dy * ex);

  // The crossing is strictly inside when |p - e|² < disc.radius². Since |p| is the lower radius,
  // that is 2p·e - power > 0. Multiplying by d² leaves only integers and one square root.
  const Wide power = ex * ex + ey * ey + square(lower.radius) - square(disc.radius);
  if (const int depth = sign(along * dot - power * distance, cross, across); depth != 0) {
    return depth > 0;
  }

  // All three rims pass through the point, so growth decides, and the highest disc grows the most.
  // If that is the third disc, it grows over the point.
  if (height == Height::kAboveBoth) return true;
  // Otherwise the upper disc grows the most, which pushes the crossing along the lower rim. The
  // crossing ends up inside if that direction has a component towards the disc's centre.
  if (const int heading = sign(along * cross, -dot, across); heading != 0) return heading > 0;
  // The crossing moves along the disc's rim too, so that rim is tangent to the lower one or equal
  // to it. An equal disc contains the lower rim if it is the higher of the two, and a tangent disc
  // contains the points nearby if it surrounds the lower disc.
  return disc == lower ? height == Height::kBetween : contains(disc, lower);
}

}  // namespace baize::geometry
