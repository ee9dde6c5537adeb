#pragma once

// Rounds a client's lengths to the lattice, which is the grid of steps of 0.0001 on which all
// geometry is exact. Each reader throws Refused for what is out of range, and names the field.

#include <cstdint>
#include <string>

#include "geometry/shapes.hpp"
#include "table/input.hpp"
#include "table/limits.hpp"
#include "table/refusal.hpp"

namespace baize::table {

// Writes a length in the game's unit, for a message.
std::string to_text(std::int64_t steps);

geometry::Point read_point(input::Point point, const Field& field);
geometry::Length read_chip_radius(double radius, const Field& field);
geometry::Shape read_shape(const input::Shape& shape, const Limits& limits, const Field& field);

}  // namespace baize::table
