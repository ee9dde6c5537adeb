#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace baize::bench {

// CPU microseconds for the same work on two tables. They take turns, so that a noisy machine slows
// both alike.
struct Costs {
  double without;
  double with;
};

// What zones or house rules add to a command.
struct Overhead {
  const char* name;
  // The most that the cost with them may be, as a multiple of the cost without.
  double bound;
  std::function<Costs()> measure;
};

std::vector<Overhead> overheads();

}  // namespace baize::bench
