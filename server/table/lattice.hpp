#pragma once

// Between the wire's doubles and the lattice. The readers refuse what is out of range, by field.

#include "baize/v1/table.pb.h"
#include "geometry/shapes.hpp"
#include "table/refusal.hpp"

namespace baize::table {

// A length in the game's unit, for a message.
std::string to_text(std::int64_t steps);

geometry::Point read_point(const v1::Point& point, const Field& field);
geometry::Length read_chip_radius(double radius, const Field& field);
geometry::Shape read_shape(const v1::Shape& shape, const Field& field);

void write_shape(const geometry::Shape& shape, v1::Shape& out);

}  // namespace baize::table
