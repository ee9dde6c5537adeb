// Usage: pile-bench CHIPS
// Times one round of drops in the engine and through the shared C library, and prints the times and
// the drops as JSON. client-sample/web/pile/test/benchmark.js runs it, beside WebAssembly.

#include <baize_pile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/assert.hpp"
#include "coverage/pile.hpp"
#include "felt.hpp"
#include "stopwatch.hpp"

namespace baize::bench {
namespace {

constexpr double kFeltSide = 20;
constexpr std::size_t kMinDrops = 100'000;
// The two take turns of this many drops, so that both meet the same noise.
constexpr std::size_t kDropsInATurn = 2'000;

using Drop = std::array<double, 3>;

struct Side {
  double milliseconds = 0;
  std::size_t covered = 0;
};

void drop_in_engine(coverage::Pile& pile, std::span<const geometry::Circle> chips, Side& side) {
  std::vector<coverage::Transition> transitions;
  side.milliseconds += milliseconds_of([&] {
    for (const geometry::Circle& chip : chips) {
      transitions.clear();
      pile.drop(chip, transitions);
      for (const coverage::Transition& transition : transitions)
        side.covered += transition.to == coverage::State::kCovered ? 1 : 0;
    }
  });
}

void drop_through_c(baize_pile* pile, std::span<const Drop> drops, Side& side) {
  side.milliseconds += milliseconds_of([&] {
    for (const auto& [x, y, radius] : drops) {
      std::uint64_t id = 0;
      const baize_change* changes = nullptr;
      std::size_t count = 0;
      BAIZE_ASSERT(baize_pile_drop(pile, x, y, radius, &id) == BAIZE_OK);
      BAIZE_ASSERT(baize_pile_changes(pile, &changes, &count) == BAIZE_OK);
      for (const baize_change& change : std::span(changes, count))
        side.covered += change.state == BAIZE_STATE_COVERED ? 1 : 0;
    }
  });
}

void run(std::size_t pile_size) {
  BAIZE_ASSERT(pile_size != 0 && pile_size % kDropsInATurn == 0);
  const std::size_t count = pile_size * std::max<std::size_t>(1, kMinDrops / pile_size);
  const std::vector<geometry::Circle> chips = scatter(count, kFeltSide, /*seed=*/1);
  std::vector<Drop> drops;
  drops.reserve(count);
  for (const auto& [x, y, radius] : chips)
    drops.push_back({geometry::to_units(x), geometry::to_units(y), geometry::to_units(radius)});

  Side engine;
  Side library;
  for (std::size_t start = 0; start < count; start += pile_size) {
    coverage::Pile pile;
    baize_pile* handle = baize_pile_create();
    for (std::size_t first = start; first < start + pile_size; first += kDropsInATurn) {
      drop_in_engine(pile, std::span(chips).subspan(first, kDropsInATurn), engine);
      drop_through_c(handle, std::span(drops).subspan(first, kDropsInATurn), library);
    }
    baize_pile_destroy(handle);
  }
  BAIZE_ASSERT(engine.covered == library.covered);
  fmt::print(R"({{"engine": {}, "c": {}, "covered": {}, "lengths": [)", engine.milliseconds,
             library.milliseconds, engine.covered);
  for (const Drop& drop : drops)
    fmt::print("{}{}", &drop == drops.data() ? "" : ",", fmt::join(drop, ","));
  fmt::print("]}}\n");
}

}  // namespace
}  // namespace baize::bench

int main(int count, char** arguments) {
  BAIZE_ASSERT(count == 2);
  baize::bench::run(std::stoul(arguments[1]));
}
