#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "coverage/random.hpp"
#include "geometry/shapes.hpp"

// Small random piles that are hard to get right. A scene is a pattern in a setting.
namespace baize::tests {

using Chips = std::vector<geometry::Circle>;

// Makes a few dozen chips around the origin.
struct Pattern {
  std::string name;
  Chips (*make)(Random&);
};

inline std::ostream& operator<<(std::ostream& stream, const Pattern& pattern) {
  return stream << pattern.name;
}

// Scales and shifts a pattern's chips, keeping them within a table's limits.
using Setting = void (*)(Chips&, Random&);

std::vector<Pattern> patterns();
std::vector<Setting> settings();

}  // namespace baize::tests
