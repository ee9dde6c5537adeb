// A pile's memory follows the chips that are in it, and not those that have been.

#include <baize_pile.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "coverage/random.hpp"
#include "embed/heap.hpp"
#include "embed/observed_pile.hpp"

namespace baize::tests {
namespace {

class Memory : public testing::Test {
 protected:
  std::size_t bytes() const { return heap::bytes_in_use() - bytes_at_start_; }
  // There are few spots, or the pile's edge would gain visible slivers for ever.
  double coordinate() { return random_.between(0, 20) / 2.0; }
  std::uint64_t drop() { return pile.drop(coordinate(), coordinate(), 1); }

  // After ten times as many steps, the pile has at no time needed twice the memory.
  void expect_level(const std::function<void()>& step) {
    const auto peak_in = [&](int steps) {
      std::size_t peak = 0;
      for (; steps > 0; --steps) {
        step();
        peak = std::max(peak, bytes());
      }
      return peak;
    };
    const std::size_t early = peak_in(2'000);
    EXPECT_LT(peak_in(20'000), 2 * early);
  }

  ObservedPile pile;

 private:
  Random random_{1};
  std::size_t bytes_at_start_ = heap::bytes_in_use();
};

TEST_F(Memory, IsLevelWhileCoveredChipsAreForgotten) {
  ASSERT_EQ(baize_pile_forget_covered(pile.get(), 1), BAIZE_OK);
  expect_level([&] { drop(); });
}

TEST_F(Memory, IsLevelWhileTheOldestChipsAreRemoved) {
  for (int count = 0; count < 200; ++count) drop();
  expect_level([&] {
    const std::uint64_t oldest = drop() - 200;
    ASSERT_EQ(baize_pile_remove(pile.get(), &oldest, 1), BAIZE_OK);
  });
}

TEST_F(Memory, IsLevelWhileAChipIsMoved) {
  drop();
  const std::uint64_t id = drop();
  expect_level(
      [&] { ASSERT_EQ(baize_pile_move(pile.get(), id, coordinate(), coordinate()), BAIZE_OK); });
}

TEST_F(Memory, IsFreedWhenMostChipsGo) {
  constexpr int kChips = 20'000;
  for (int index = 0; index < kChips; ++index) pile.drop(index, 0, 1);
  const std::size_t full = bytes();
  {
    Ids ids(kChips - 100);
    std::iota(ids.begin(), ids.end(), 1);
    ASSERT_EQ(baize_pile_remove(pile.get(), ids.data(), ids.size()), BAIZE_OK);
  }
  drop();
  EXPECT_LT(bytes(), full / 50);
  ASSERT_EQ(baize_pile_clear(pile.get()), BAIZE_OK);
  EXPECT_EQ(bytes(), 0U);
}

TEST(NoMemory, StillLetsAGameDrawAndClear) {
  ObservedPile pile;
  for (const double x : {0, 5, 0}) pile.drop(x, 0, 1);
  Ids ids(2);
  std::size_t count = 0;
  {
    const heap::Shortage shortage(0);
    EXPECT_EQ(baize_pile_visible(pile.get(), ids.data(), ids.size(), &count), BAIZE_OK);
    EXPECT_EQ(baize_pile_clear(pile.get()), BAIZE_OK);
  }
  EXPECT_EQ(ids, (Ids{2, 3}));
}

TEST(NoMemory, GivesNoPile) {
  const heap::Shortage shortage(0);
  EXPECT_EQ(baize_pile_create(), nullptr);
}

}  // namespace
}  // namespace baize::tests
