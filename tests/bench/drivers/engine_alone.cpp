// Usage: engine-alone <CHIPS.csv
// Times the engine on a file whose first columns are x, y and radius, and prints JSON.

#include "engine_alone.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

int main() {
  using baize::geometry::Length;
  const auto steps = [](double units) {
    return static_cast<Length>(baize::geometry::to_steps(units));
  };
  std::ios::sync_with_stdio(false);
  std::vector<baize::geometry::Circle> chips;
  std::string line;
  std::getline(std::cin, line);
  while (std::getline(std::cin, line)) {
    double x = 0;
    double y = 0;
    double radius = 0;
    if (std::sscanf(line.c_str(), "%lf,%lf,%lf", &x, &y, &radius) != 3) {
      fmt::print(stderr, "engine-alone: line {} is not a chip\n", chips.size() + 2);
      return 1;
    }
    chips.push_back({steps(x), steps(y), steps(radius)});
  }

  std::size_t covered = 0;
  const double seconds =
      baize::bench::cpu_seconds_of([&] { covered = baize::bench::count_covered(chips); });
  fmt::print("{{\"count\": {}, \"covered\": {}, \"seconds\": {}}}\n", chips.size(), covered,
             seconds);
}
