#pragma once

#include <cstddef>
#include <span>

#include "geometry/shapes.hpp"

// The two known methods of finding covered chips, in doubles. Each drops the chips of radius 1 in
// order on a felt of the given side, and gives the number that end up covered.
//
// Both find neighbours in a uniform grid, never try to bury a covered chip, stop each search at its
// first answer and reuse their buffers. They do less than the engine: they do not tell exposed from
// partial, keep nothing for removals, and mishandle identical, nested and tangent chips.
namespace baize::bench {

// A chip shows if some crossing of two rims, its own included, lies in it and in no other chip
// above. Each drop asks that anew of the chips it meets. Each pair's crossings are computed once.
std::size_t cover_direct(std::span<const geometry::Circle> chips, double side);

// Each chip keeps its uncovered crossings. A drop deletes those inside the new chip and adds those
// that the new rim makes. A chip is covered when it has none left.
std::size_t cover_cached(std::span<const geometry::Circle> chips, double side);

}  // namespace baize::bench
