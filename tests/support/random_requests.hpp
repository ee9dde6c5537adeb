#pragma once

// Requests for a small felt on a coarse grid, so that chips and zones are often identical, nested
// or tangent. Most are ones that the table accepts as the model has it, and a few are not.

#include <array>
#include <string>

#include "baize/v1/baize.pb.h"
#include "coverage/random.hpp"
#include "support/model.hpp"

namespace baize::tests {

// Every chip belongs to one of these.
inline constexpr std::array kOwners{"", "ann", "bob", "zoë"};

struct Habits {
  // Empty for a dealer.
  std::string player{};
  // If false, every zone is a stack, so that no throw is random.
  bool scatters = true;
};

v1::Request random_create(Random& random, const std::string& table, const Habits& habits = {});
// A command for a table that exists. It neither creates nor deletes it.
v1::Request random_edit(Random& random, const std::string& table, const Model& model,
                        const Habits& habits = {});
v1::Request random_query(Random& random, const std::string& table);

}  // namespace baize::tests
