#pragma once

// Checks a caller's lengths and shapes, and rounds them onto the lattice. Bad ones throw an Error.

#include "baize_pile.h"
#include "geometry/shapes.hpp"

namespace baize::embed {

geometry::Point read_point(double x, double y);
geometry::Circle read_circle(double x, double y, double radius, geometry::Length min_radius);
geometry::Shape read_shape(const baize_shape& shape);

}  // namespace baize::embed
