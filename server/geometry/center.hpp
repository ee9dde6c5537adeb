#pragma once

#include "geometry/shapes.hpp"

namespace baize::geometry {

// Gives the middle of a circle or a rect. For a polygon it gives a point that is always in it, and
// is about as far from the edges as any: the pole of inaccessibility. That takes a search of up to
// a thousand passes over the edges, so keep the result.
Point find_center(const Shape& shape);

}  // namespace baize::geometry
