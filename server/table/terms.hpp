#pragma once

#include <string>

#include "table/limits.hpp"

namespace baize::table {

// What a command is judged by, apart from the table.
struct Terms {
  const Limits& limits;
  // The player who sent it, or null for a dealer.
  const std::string* player = nullptr;
};

}  // namespace baize::table
