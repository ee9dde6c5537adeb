#pragma once

#include <string>
#include <string_view>

#include "baize/v1/table.pb.h"
#include "command/picture/frame.hpp"

namespace baize::command {

// The SVG definitions that draw_chip refers to.
std::string_view chip_definitions();

// One SVG group that fills the circle in `pixels` and nothing beyond it, so that what shows of a
// chip in the picture is what shows on the table. A chip too small to see is drawn as a dot.
std::string draw_chip(const v1::Chip& chip, const Box& pixels);

}  // namespace baize::command
