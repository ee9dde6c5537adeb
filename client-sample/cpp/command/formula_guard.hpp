#pragma once

// A spreadsheet runs a cell that starts like a formula, so CSV output puts an apostrophe before
// such text, and import takes it off. Text that already has apostrophes before its formula gets one
// more, which makes the two steps exact inverses.

#include <algorithm>
#include <array>
#include <string_view>

namespace baize::command {

inline bool needs_formula_guard(std::string_view text) {
  constexpr std::array<std::string_view, 11> kStarts = {"=",  "+",  "-",  "@",  "\t", "\r",
                                                        "\n", "＝", "＋", "－", "＠"};
  text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
  return std::any_of(kStarts.begin(), kStarts.end(),
                     [text](std::string_view start) { return text.starts_with(start); });
}

inline std::string_view without_formula_guard(std::string_view text) {
  return text.starts_with('\'') && needs_formula_guard(text) ? text.substr(1) : text;
}

}  // namespace baize::command
