#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command/picture/frame.hpp"
#include "command/picture/outline.hpp"

namespace baize::command {

struct Label {
  // In pixels. For a polygon, it is the box around it.
  Box zone;
  bool round = false;
  // Printable text. `total` is empty for a zone with no chips.
  std::string name;
  std::string total;
  // What of the name is printed on the felt.
  std::string lettering{};
  // Empty for bare felt.
  std::string_view color{};
  std::int32_t priority = 0;
  // For a polygon: its outline, and the point deep inside it where its lettering stands.
  std::optional<Outline> polygon{};
  Point center{};
  // The limits that are printed under the lettering, and all the rules, which the tooltip gives.
  std::string limits{};
  std::string rules{};

  // Set by place_labels. No plate means that there was no room.
  std::optional<Box> plate{};
  double font_size = 0;
  std::optional<Box> print{};
  std::optional<Box> limits_print{};
  // Both prints are turned this many degrees clockwise about the middle of `print`.
  double tilt = 0;
  // A bet on a line or corner of other zones, which a gaming table leaves unmarked.
  bool is_unmarked = false;
};

// Finds room within each zone to print its lettering and, if there is more, its limits. A zone with
// no such room gets a plate, and on a table with few zones so does one with chips. Plates overlap
// no other, and lie within their zone or, on a table with few zones, next to it.
void place_labels(std::vector<Label>& labels, const Box& felt);

// In pixels, and enough for the widest of the usual sans-serif fonts.
double text_width(std::string_view text, double font_size);

// The size of a label's total beside that of its name, and the height of a line beside its size.
inline constexpr double kTotalScale = 0.85;
inline constexpr double kLineHeight = 1.25;

}  // namespace baize::command
