#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "access/casino.hpp"

namespace baize::tests {

// The text of one throw in a change.
inline std::string bet(const std::string& zone, std::uint64_t value,
                       const std::string& owner = {}) {
  return " drops { zone: '" + zone + "' radius: 1 value: " + std::to_string(value) + " owner: '" +
         owner + "' } ";
}

inline ::testing::AssertionResult breaks(const v1::Reply& reply, const std::string& refusal) {
  return is(reply.refusal(), refusal);
}

// A table with two players, and the zones "dragon", "tiger" and "tie". The zones are squares of 10
// that start at x = 0, 20 and 40, and the first two have the given rules.
struct BettingTable : Casino {
  explicit BettingTable(const std::string& rules = {}, const std::string& settings = {},
                        const Limits& limits = {})
      : Casino(limits),
        ann(server, token_for("player", "ann")),
        bob(server, token_for("player", "bob")) {
    const auto zone = [](const std::string& name, int x, const std::string& more) {
      return "zones { name: '" + name + "' shape { rect { x: " + std::to_string(x) +
             " width: 10 height: 10 } } " + more + " } ";
    };
    EXPECT_TRUE(accepted(deal("replace_settings { replace_zones: true settings { " + settings +
                              " } " + zone("dragon", 0, rules) + zone("tiger", 20, rules) +
                              zone("tie", 40, "") + "}")));
  }

  // The text is that of a dealer's request without its table.
  v1::Reply deal(const std::string& text) { return dealer.call("table: 't' " + text); }

  Guest ann;
  Guest bob;
};

}  // namespace baize::tests
