#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/shapes.hpp"

namespace baize::tests {

// Draws the same numbers from a seed under every standard library, which the distributions do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  // Both ends are included.
  geometry::Length between(std::int64_t least, std::int64_t most) {
    return static_cast<geometry::Length>(least +
                                         static_cast<std::int64_t>(below(most - least + 1)));
  }

  std::size_t below(std::size_t count) { return bits_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  geometry::Length sign() { return one_in(2) ? 1 : -1; }

  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 bits_;
};

// The seeds that a test runs: BAIZE_TEST_SEEDS of them, or `usual_count`, counting from
// BAIZE_TEST_FIRST_SEED, or 1.
inline std::vector<std::uint64_t> seeds(std::uint64_t usual_count) {
  const auto setting = [](const std::string& name, std::uint64_t usual) -> std::uint64_t {
    const char* text = std::getenv(name.c_str());
    if (text == nullptr) return usual;
    char* end = nullptr;
    const long long value = std::strtoll(text, &end, 10);
    if (value < 1 || *end != '\0') throw std::invalid_argument(name + " must be a number from 1");
    return value;
  };
  std::vector<std::uint64_t> result(setting("BAIZE_TEST_SEEDS", usual_count));
  std::iota(result.begin(), result.end(), setting("BAIZE_TEST_FIRST_SEED", 1));
  return result;
}

}  // namespace baize::tests
