#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "geometry/shapes.hpp"

namespace baize::bench {

// Chips of radius 1, with centres at random on a square felt whose least corner is the origin.
inline std::vector<geometry::Circle> scatter(std::size_t count, double side, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const std::uint64_t spots = geometry::to_steps(side) + 1;
  const auto coordinate = [&] { return static_cast<geometry::Length>(bits() % spots); };
  const auto radius = static_cast<geometry::Length>(geometry::to_steps(1));
  std::vector<geometry::Circle> chips(count);
  for (geometry::Circle& chip : chips) chip = {coordinate(), coordinate(), radius};
  return chips;
}

}  // namespace baize::bench
