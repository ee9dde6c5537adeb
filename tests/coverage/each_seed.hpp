#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <exception>
#include <string>

#include "coverage/abort_note.hpp"
#include "coverage/random.hpp"

namespace baize::tests {

// Runs `test(random)` for each seed, and stops at the first that fails, naming it.
template <typename Test>
void for_each_seed(std::uint64_t usual_count, const Test& test) {
  for (const std::uint64_t seed : seeds(usual_count)) {
    const std::string rerun =
        "BAIZE_TEST_FIRST_SEED=" + std::to_string(seed) + " BAIZE_TEST_SEEDS=1\n";
    SCOPED_TRACE(rerun);
    const AbortNote note(rerun);
    Random random(seed);
    try {
      test(random);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    if (::testing::Test::HasFailure()) return;
  }
}

}  // namespace baize::tests
