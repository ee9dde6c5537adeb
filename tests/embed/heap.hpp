#pragma once

// The test program's own operator new, which counts the memory in use and can be made to fail.

#include <cstddef>

namespace baize::tests::heap {

std::size_t bytes_in_use();

// While this lives, that many allocations succeed and all later ones fail.
class Shortage {
 public:
  explicit Shortage(std::size_t successes);
  ~Shortage();
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;

  static bool has_struck();
};

}  // namespace baize::tests::heap
