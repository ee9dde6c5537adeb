#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "baize/v1/table.pb.h"

namespace baize::command {

// An SVG document of a table, with y growing downward. `chips` are the visible ones, bottom first.
std::string draw_table(std::string_view name, const v1::Summary& summary,
                       const std::vector<const v1::Chip*>& chips);

}  // namespace baize::command
