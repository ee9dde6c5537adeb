#include "simulation/simulation.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <iostream>
#include <set>

#include "coverage/each_seed.hpp"

namespace baize::tests {
namespace {

constexpr std::uint64_t kUsualSeeds = 500;

TEST(Simulation, KeepsEveryPromiseThroughEveryFault) {
  Events events;
  for_each_seed(kUsualSeeds, [&events](Random& random) { simulate(random, events); });
  for (const auto& [event, count] : events) std::cout << count << '\t' << event << '\n';
  // The replay of a few seeds cannot meet everything.
  if (HasFailure() || seeds(kUsualSeeds).size() < kUsualSeeds) return;

  for (const char* event : {"command accepted",
                            "command refused",
                            "table deleted",
                            "mirror compared with its table",
                            "commit lost",
                            "commit failed but applied",
                            "write left out",
                            "load failed",
                            "crash",
                            "disconnect",
                            "straggler",
                            "reader stalled",
                            "server stopped reading",
                            "server pinged",
                            "journal rewritten",
                            "table left memory",
                            "key repeated",
                            "named key expired",
                            "client gave up in doubt",
                            "snapshot in parts",
                            "snapshot in place of updates",
                            "watch resumed from its cursor",
                            "pack of several updates",
                            "update sent both packed and plain",
                            "throw landed",
                            "throw landed by the budget",
                            "time limit sealed",
                            "sealed totals compared",
                            "bets added up",
                            "deleted table's bets added up",
                            "player read their own bet",
                            "result announced",
                            "CODE_NOT_SEALED",
                            "CODE_ALREADY_ANNOUNCED",
                            "CODE_RECORD_NOT_FOUND",
                            "player's command applied",
                            "chip picked",
                            "greedy watcher in debt",
                            "anonymous watcher answered",
                            "session evicted",
                            "command over the cap on work",
                            "command kept from the reserve",
                            "CODE_SEALED",
                            "CODE_WRONG_ROUND",
                            "CODE_NOT_EXPOSED",
                            "CODE_NOT_ALLOWED",
                            "CODE_NOT_A_DENOMINATION",
                            "CODE_OUT_OF_BOUNDS",
                            "CODE_NO_SPOT",
                            "CODE_FORBIDDEN",
                            "settings replaced",
                            "bet within an allowance",
                            "allowances compared",
                            "CODE_BELOW_MIN",
                            "CODE_OVER_MAX",
                            "CODE_OVER_MAX_TOTAL",
                            "CODE_GROUP_CONFLICT",
                            "CODE_OVER_ALLOWANCE",
                            "CODE_ALLOWANCES_OFF",
                            "CODE_ALLOWANCE_BELOW_STAKE",
                            "CODE_WRONG_ALLOWANCE",
                            "CODE_NOT_CLEAR",
                            "CODE_RATE_LIMITED",
                            "CODE_OUTCOME_UNKNOWN",
                            "CODE_UNAVAILABLE",
                            "CODE_KEY_REUSED",
                            "CODE_KEY_TOO_OLD",
                            "CODE_KEY_IN_FUTURE",
                            "SETTLES_SO_FAR",
                            "SETTLES_FOR_GOOD",
                            "settled by the opening of a round",
                            "applied command sent again with its time",
                            "CODE_TOO_MANY_KEYS",
                            "CODE_WRONG_EPOCH",
                            "CODE_CROWDED",
                            "CODE_LIMIT_EXCEEDED",
                            "CODE_TOO_SLOW",
                            "CODE_TIMED_OUT",
                            "node killed",
                            "node stopped",
                            "node cut off",
                            "node paused past its lease",
                            "node paused between its lease check and its commit",
                            "renewal lost",
                            "renewal failed but applied",
                            "lease in a new term",
                            "table taken over",
                            "table held by the node's last process",
                            "fence lost to another node",
                            "shared commit lost",
                            "shared commit failed but applied",
                            "late commit applied",
                            "late commit left out",
                            "take failed but applied",
                            "release lost",
                            "redirect followed to a new node",
                            "CODE_MOVED",
                            "CODE_SHUTTING_DOWN"}) {
    EXPECT_GT(events[event], 0U) << event;
  }
}

TEST(Simulation, ASeedReplaysByteForByte) {
  constexpr std::uint64_t kSeeds = 20;
  std::set<std::uint64_t> traces;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    Random first(seed);
    Random second(seed);
    Events events;
    const std::uint64_t trace = simulate(first, events);
    EXPECT_EQ(simulate(second, events), trace) << "seed " << seed;
    traces.insert(trace);
  }
  EXPECT_EQ(traces.size(), kSeeds);
}

}  // namespace
}  // namespace baize::tests
