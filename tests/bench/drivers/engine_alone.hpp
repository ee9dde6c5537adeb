#pragma once

#include <cstddef>
#include <ctime>
#include <span>
#include <vector>

#include "coverage/pile.hpp"

namespace baize::bench {

// Drops the chips in order on a new pile, and gives the number that end up covered.
inline std::size_t count_covered(std::span<const geometry::Circle> chips) {
  coverage::Pile pile;
  std::vector<coverage::Transition> transitions;
  std::size_t covered = 0;
  for (const geometry::Circle& chip : chips) {
    transitions.clear();
    pile.drop(chip, transitions);
    for (const coverage::Transition& transition : transitions) {
      if (transition.to == coverage::State::kCovered) ++covered;
    }
  }
  return covered;
}

template <typename Work>
double cpu_seconds_of(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace baize::bench
