// Plays random games on the C library and on a plain list of chips, and compares all that they
// tell.

#include <baize_pile.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "coverage/direct.hpp"
#include "coverage/pile.hpp"
#include "coverage/random.hpp"
#include "embed/heap.hpp"
#include "embed/observed_pile.hpp"

namespace baize::tests {
namespace {

using geometry::Circle;
using geometry::to_units;

// Works out every state anew after each edit, with an engine that has no history.
class PlainPile {
 public:
  struct Chip {
    std::uint64_t id;
    Circle circle;
    int state = BAIZE_STATE_EXPOSED;
  };

  // Bottom first. Call `settle` after changing them.
  std::vector<Chip> chips;
  std::uint64_t last_id = 0;
  bool forgets = false;

  Observation settle(std::uint64_t landed_id) {
    std::vector<Circle> circles;
    circles.reserve(chips.size());
    for (const Chip& chip : chips) circles.push_back(chip.circle);
    const coverage::Pile engine(circles);
    Observation seen;
    coverage::Slot slot{};
    for (auto& [id, circle, state] : chips) {
      const int before = std::exchange(state, static_cast<int>(engine.state(slot)));
      ++slot;
      const bool is_covered = state == BAIZE_STATE_COVERED;
      if (state != before) seen.changes.insert({id, {before, state, is_covered ? landed_id : 0}});
      if (!is_covered) seen.visible.push_back(id);
      if (!is_covered || !forgets)
        seen.chips[id] = {to_units(circle.x), to_units(circle.y), to_units(circle.radius), state};
    }
    std::erase_if(chips, [&](const Chip& chip) { return !seen.chips.contains(chip.id); });
    return seen;
  }
};

class Game {
 public:
  // With `is_short_of_memory`, each call runs out of memory at random points until it succeeds.
  Game(std::uint64_t seed, bool is_short_of_memory)
      : random_(seed), is_short_of_memory_(is_short_of_memory) {}

  void step() {
    const std::size_t choice = random_.below(200);
    if (choice < 110 || plain_.chips.empty()) return drop();
    if (choice < 150) return move();
    if (choice < 185) return remove(1 + random_.below(4));
    if (choice < 197) return hit();
    plain_.forgets = random_.one_in(2);
    edit(0, [&] { return baize_pile_forget_covered(pile_.get(), plain_.forgets ? 1 : 0); });
  }

  void remove(std::size_t count) {
    Ids ids;
    while (ids.size() < count && !plain_.chips.empty()) ids.push_back(take().id);
    edit(0, [&] { return baize_pile_remove(pile_.get(), ids.data(), ids.size()); });
  }

  void clear() {
    plain_.chips.clear();
    edit(0, [&] { return baize_pile_clear(pile_.get()); });
  }

  std::size_t failures() const { return failures_; }

 private:
  // Whole units make ties and identical chips common.
  Circle any_circle() {
    constexpr int kUnit = 10'000;
    return {kUnit * random_.between(0, 7), kUnit * random_.between(0, 7),
            kUnit * random_.between(1, 3)};
  }

  PlainPile::Chip take() {
    const auto chip = plain_.chips.begin() + random_.between(0, std::ssize(plain_.chips) - 1);
    const PlainPile::Chip taken = *chip;
    plain_.chips.erase(chip);
    return taken;
  }

  void drop() {
    const Circle chip = any_circle();
    plain_.chips.push_back({++plain_.last_id, chip});
    std::uint64_t id = 0;
    edit(plain_.last_id, [&] {
      return baize_pile_drop(pile_.get(), to_units(chip.x), to_units(chip.y), to_units(chip.radius),
                             &id);
    });
    EXPECT_EQ(id, plain_.last_id);
  }

  void move() {
    PlainPile::Chip chip = take();
    const Circle to = any_circle();
    chip.circle = {to.x, to.y, chip.circle.radius};
    plain_.chips.push_back(chip);
    edit(chip.id,
         [&] { return baize_pile_move(pile_.get(), chip.id, to_units(to.x), to_units(to.y)); });
  }

  void hit() {
    const Circle probe = any_circle();
    const baize_shape shape =
        circle_shape(to_units(probe.x), to_units(probe.y), to_units(probe.radius));
    Ids wanted;
    for (const PlainPile::Chip& chip : plain_.chips) {
      if (direct::touches(chip.circle, probe)) wanted.insert(wanted.begin(), chip.id);
    }
    Ids found(plain_.chips.size());
    std::size_t count = 0;
    call([&] { return baize_pile_hit(pile_.get(), &shape, found.data(), found.size(), &count); });
    found.resize(count);
    EXPECT_EQ(found, wanted);
  }

  void edit(std::uint64_t landed_id, const std::function<int()>& function) {
    call(function);
    expected_ = plain_.settle(landed_id);
    ASSERT_EQ(pile_.observe(plain_.last_id), expected_);
  }

  void call(const std::function<int()>& function) {
    if (is_short_of_memory_) {
      // A failure costs the pile its engine. So the first try, in which the engine is whole, gets a
      // random number of allocations, and the later ones, which must build it again, ever more.
      for (std::size_t successes = random_.below(random_.one_in(2) ? 4 : 60);;
           successes += 1 + random_.below(40)) {
        const int error = [&] {
          const heap::Shortage shortage(successes);
          return function();
        }();
        if (error == BAIZE_OK) return;
        ASSERT_EQ(error, BAIZE_ERROR_OUT_OF_MEMORY);
        ASSERT_TRUE(heap::Shortage::has_struck());
        ASSERT_EQ(pile_.observe(plain_.last_id), expected_);
        ++failures_;
      }
    }
    ASSERT_EQ(function(), BAIZE_OK);
  }

  Random random_;
  bool is_short_of_memory_;
  ObservedPile pile_;
  PlainPile plain_;
  Observation expected_;
  std::size_t failures_ = 0;
};

// The games are long enough for the pile to give up its empty slots more than once.
void play(Game& game) {
  for (int step = 0; step < 1'200 && !testing::Test::HasFailure(); ++step) {
    game.step();
    if (step % 300 == 299) game.remove(50);
    if (step == 1'100) game.clear();
  }
}

TEST(RandomGame, AgreesWithAPlainList) {
  for (const std::uint64_t seed : seeds(3)) {
    SCOPED_TRACE(seed);
    Game game(seed, false);
    play(game);
  }
}

TEST(RandomGame, ALackOfMemoryChangesNothing) {
  for (const std::uint64_t seed : seeds(1)) {
    SCOPED_TRACE(seed);
    const std::size_t bytes = heap::bytes_in_use();
    {
      Game game(seed, true);
      play(game);
      EXPECT_GT(game.failures(), 500U);
    }
    EXPECT_EQ(heap::bytes_in_use(), bytes);
  }
}

}  // namespace
}  // namespace baize::tests
