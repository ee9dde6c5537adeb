#pragma once

// Shapes as they are typed: a SHAPE, and then its NUMBERS.

#include "baize/v1/table.pb.h"
#include "command/arguments.hpp"

namespace baize::command {

enum class Points : bool { kRefused, kAllowed };

// Throws UsageError.
v1::Shape shape_of(const Arguments& arguments, Points points);

}  // namespace baize::command
