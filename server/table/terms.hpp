#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "table/limits.hpp"

namespace baize::table {

// Knuth's MMIX generator. It only scatters chips, and its state is eight bytes.
using Random =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

// What a command is judged by, apart from the table.
struct Terms {
  const Limits& limits;
  // In milliseconds since 1970.
  std::uint64_t time;
  Random& random;
  // The player who sent it, or null for a dealer.
  const std::string* player = nullptr;
};

}  // namespace baize::table
