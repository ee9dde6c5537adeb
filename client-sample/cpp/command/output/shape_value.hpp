#pragma once

#include "baize/v1/table.pb.h"
#include "command/output/record.hpp"

namespace baize::command {

// As text, a shape reads as it is typed, and in JSON it is an object with its `kind`. The table
// format gives only the size of a polygon that has many points.
Value shape_value(const v1::Shape& shape);

}  // namespace baize::command
