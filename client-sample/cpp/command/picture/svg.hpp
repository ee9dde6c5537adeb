#pragma once

#include <string>
#include <string_view>

#include "command/picture/frame.hpp"
#include "command/picture/outline.hpp"

namespace baize::command {

// The attributes that give an SVG rect its place and size.
std::string attributes(const Box& box);

// `text` is printable, and is escaped here. `style` is more attributes, each after a space.
std::string draw_text(double x, double y, double size, std::string_view style,
                      std::string_view text);

// The box, or with `round` the circle that fills it.
std::string draw_box(const Box& box, bool round);

// It is filled as the server reads it: where an odd number of rings lie.
std::string draw_polygon(const Outline& polygon);

}  // namespace baize::command
