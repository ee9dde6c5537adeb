#pragma once

#include <string>
#include <vector>

#include "baize/v1/table.pb.h"
#include "command/picture/frame.hpp"

namespace baize::command {

// A table's zones as layers of SVG, from the bottom up. Chips lie between prints and outlines.
struct ZoneArt {
  std::string areas;
  std::string prints;
  // Outlines are drawn again above the chips, so that a pile does not hide where a zone ends.
  std::string outlines;
  std::string plates;
  // In order, a line of printable text for each zone that has chips and no room for a plate.
  std::vector<std::string> unlabelled;
};

ZoneArt draw_zones(const v1::Summary& summary, const Frame& frame);

// A dotted line. Empty for a kind of shape from a later protocol.
std::string draw_bounds(const v1::Shape& bounds, const Frame& frame);

}  // namespace baize::command
