// Throws, stacks and draw budgets, through the protocol.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/expectations.hpp"

namespace baize::tests {
namespace {

using Spot = std::pair<double, double>;

std::string field(const std::string& more = {}) {
  return "shape { rect { x: 100 y: -50 width: 300 height: 200 } } " + more;
}

std::string throws(int count, double radius, const std::string& zone = "a") {
  std::string text;
  for (int index = 0; index < count; ++index)
    text += "drops { zone: '" + zone + "' radius: " + std::to_string(radius) + " value: 1 } ";
  return text;
}

Spot spot_of(const v1::Chip& chip) { return {chip.x(), chip.y()}; }

// A room whose table has the zone "a", number 1.
struct Felt : Room {
  explicit Felt(const std::string& zone = field()) { set("a", zone); }

  void set(const std::string& name, const std::string& zone) {
    EXPECT_TRUE(accepted(call("set_zones { zones { name: '" + name + "' " + zone + " } }")));
  }

  // The chips that these drops add.
  std::vector<v1::Chip> land(const std::string& drops) {
    const v1::Reply reply = change(drops);
    EXPECT_TRUE(accepted(reply));
    const v1::SnapshotPart table = look();
    const auto first = std::ranges::find(table.chips(), reply.change().first_id(), &v1::Chip::id);
    return {first, table.chips().end()};
  }

  Spot next_spot(double radius = 1) { return spot_of(land(throws(1, radius)).at(0)); }
};

void expect_inside(const std::vector<v1::Chip>& chips) {
  ASSERT_FALSE(chips.empty());
  for (const v1::Chip& chip : chips) {
    ASSERT_EQ(chip.zone(), 1U) << chip.ShortDebugString();
    ASSERT_EQ(chip.contacts(0).contact(), v1::CONTACT_INSIDE) << chip.ShortDebugString();
  }
}

// `place` maps a chip to the unit square, evenly if the throws are even.
template <typename Place>
void expect_uniform(const std::vector<v1::Chip>& chips, const Place& place) {
  expect_inside(chips);
  std::vector<double> cells(100);
  const auto tenth = [](double share) {
    return std::min<std::size_t>(9, static_cast<std::size_t>(share * 10));
  };
  for (const v1::Chip& chip : chips) {
    const auto [across, down] = place(chip);
    ASSERT_TRUE(0 <= across && across <= 1 && 0 <= down && down <= 1) << chip.ShortDebugString();
    ++cells.at(tenth(across) * 10 + tenth(down));
  }
  const double expected = static_cast<double>(chips.size()) / 100;
  double chi_square = 0;
  for (const double count : cells) chi_square += std::pow(count - expected, 2) / expected;
  // About the quantiles 0.0001 and 0.9999, for 99 degrees of freedom.
  EXPECT_GT(chi_square, 55);
  EXPECT_LT(chi_square, 160);
}

TEST(Throws, AreUniformInARect) {
  expect_uniform(Felt().land(throws(5'000, 20)), [](const v1::Chip& chip) {
    return Spot((chip.x() - 120) / 260, (chip.y() + 30) / 160);
  });
}

TEST(Throws, AreUniformInACircle) {
  Felt felt("shape { circle { x: 7 y: -9 radius: 120 } }");
  expect_uniform(felt.land(throws(5'000, 20)), [](const v1::Chip& chip) {
    const double x = (chip.x() - 7) / 100;
    const double y = (chip.y() + 9) / 100;
    return Spot(x * x + y * y, 0.5 + std::atan2(y, x) / (2 * std::numbers::pi));
  });
}

TEST(Throws, AreUniformInWhatAnotherZoneLeaves) {
  Felt felt;
  felt.set("b", "shape { rect { x: 100 y: -50 width: 200 height: 200 } } priority: 1");
  expect_uniform(felt.land(throws(2'000, 20)), [](const v1::Chip& chip) {
    return Spot((chip.x() - 300) / 80, (chip.y() + 30) / 160);
  });
}

TEST(Throws, StayWithinTheBounds) {
  Felt felt;
  felt.call("delete_table {}");
  felt.call("create_table { settings { bounds { circle { x: 100 y: 50 radius: 40 } } } }");
  felt.set("a", field());
  const std::vector<v1::Chip> chips = felt.land(throws(200, 20));
  expect_inside(chips);
  for (const v1::Chip& chip : chips) EXPECT_LE(std::hypot(chip.x() - 100, chip.y() - 50), 40);
  EXPECT_TRUE(refused(felt.change(throws(1, 41)), v1::CODE_NO_SPOT, "change.drops[0].zone"));
}

TEST(Throws, LandOnTheCenterIfTheChipDoesNotFit) {
  EXPECT_EQ(Felt().next_spot(100.0001), Spot(250, 50));
  EXPECT_EQ(Felt("shape { circle { x: 3 y: 4 radius: 2 } }").next_spot(2.0001), Spot(3, 4));
  EXPECT_EQ(Felt("shape { circle { x: 3 y: 4 } }").next_spot(), Spot(3, 4));

  const std::vector<v1::Chip> snug = Felt().land(throws(2, 100));
  expect_inside(snug);
  EXPECT_NE(snug.at(0).x(), snug.at(1).x());
}

TEST(Throws, LandOnTheCenterOfAStack) {
  const std::vector<v1::Chip> chips = Felt(field("stack: true")).land(throws(3, 1));
  ASSERT_EQ(chips.size(), 3U);
  for (const v1::Chip& chip : chips) EXPECT_EQ(spot_of(chip), Spot(250, 50));
  EXPECT_EQ(chips[1].state(), v1::STATE_COVERED);
}

TEST(Throws, AreRefusedWithNoSpotAndChangeNothing) {
  const auto expect_no_spot = [](Felt& felt, double radius) {
    const v1::SnapshotPart before = felt.look();
    EXPECT_TRUE(refused(felt.change(chip(0, 0, 1) + throws(1, radius)), v1::CODE_NO_SPOT,
                        "change.drops[1].zone"));
    EXPECT_TRUE(same(felt.look(), before));
  };
  Felt strict(field("accepts: CONTACT_INSIDE"));
  expect_no_spot(strict, 101);

  Felt shadowed;
  shadowed.set("b", field("priority: 1"));
  expect_no_spot(shadowed, 1);

  Felt stack(field("stack: true"));
  stack.set("b", "shape { circle { x: 250 y: 50 } } priority: 1");
  expect_no_spot(stack, 1);
  EXPECT_TRUE(
      refused(stack.change(throws(1, 1, "c")), v1::CODE_ZONE_NOT_FOUND, "change.drops[0].zone"));
}

TEST(Throws, KeepTheirSpotsThroughARestart) {
  Felt felt;
  felt.land(throws(50, 20));
  const v1::SnapshotPart before = felt.look();
  felt.restart();
  EXPECT_TRUE(same(felt.look(), before));
  EXPECT_NE(felt.next_spot(20), spot_of(before.chips(0)));
}

TEST(Budget, Of50Leaves45To55Of5000Visible) {
  for (const int at_once : {5'000, 50, 1}) {
    Felt felt(field("budget: 50"));
    const v1::Request batch = request("table: 't' change { " + throws(at_once, 20) + " }");
    for (int thrown = 0; thrown < 5'000; thrown += at_once)
      ASSERT_TRUE(accepted(felt.dealer->call(batch)));
    const v1::SnapshotPart table = felt.look();
    expect_inside({table.chips().begin(), table.chips().end()});
    EXPECT_TRUE(is(table.summary().totals(0), "zone: 1 count: 5000 value: 5000"));
    EXPECT_NEAR(without_covered(table).chips_size(), 50, 5);
  }
}

// Chips 1 to 3, in a row, fill a budget of three. The second is the only one of radius 2.
struct FullFelt : Felt {
  FullFelt() : Felt(field("budget: 3")) {
    land(chip(110, 0, 1) + chip(120, 0, 2) + chip(130, 0, 1));
  }

  // A random spot is all but never on the row.
  bool scatters(double radius = 1) { return next_spot(radius).second != 0; }
};

TEST(Budget, SendsEachThrowOfAChangeToTheOldestOfItsRadius) {
  std::vector<double> xs;
  for (const v1::Chip& chip : FullFelt().land(throws(1, 1) + throws(2, 2) + throws(2, 1))) {
    EXPECT_EQ(chip.y(), 0);
    xs.push_back(chip.x());
  }
  EXPECT_EQ(xs, (std::vector<double>{110, 120, 120, 130, 110}));
}

TEST(Budget, IsReachedWithinOneChange) {
  const std::vector<v1::Chip> chips = Felt(field("budget: 3")).land(throws(9, 1));
  std::set<Spot> spots;
  for (std::size_t index = 0; index < 9; ++index) {
    EXPECT_EQ(spot_of(chips.at(index)), spot_of(chips.at(index % 3)));
    spots.insert(spot_of(chips[index]));
  }
  EXPECT_EQ(spots.size(), 3U);
}

TEST(Budget, RefusesNothingAndMovesNoPlacedChip) {
  FullFelt felt;
  EXPECT_TRUE(felt.scatters(1.5));
  EXPECT_EQ(spot_of(felt.land(chip(200, 7, 1)).at(0)), Spot(200, 7));
}

TEST(Budget, FollowsRemovalsAndMoves) {
  FullFelt removed;
  EXPECT_NE(removed.land("remove { ids: 2 } " + throws(1, 1)).at(0).y(), 0);
  EXPECT_EQ(removed.next_spot(), Spot(110, 0));

  FullFelt uncovered;
  EXPECT_EQ(uncovered.next_spot(), Spot(110, 0));
  uncovered.change("remove { ids: 4 }");
  EXPECT_EQ(uncovered.next_spot(), Spot(110, 0));

  FullFelt moved;
  moved.change("moves { id: 1 to { x: 140 } }");
  EXPECT_EQ(moved.next_spot(), Spot(130, 0));
  moved.change("moves { id: 1 to {} }");
  EXPECT_TRUE(moved.scatters());

  FullFelt cleared;
  cleared.call("open_round { clear: true }");
  EXPECT_TRUE(cleared.scatters());
}

TEST(Budget, FollowsZoneEdits) {
  FullFelt felt;
  felt.set("b", "shape { circle { x: 110 } } priority: 1");
  EXPECT_TRUE(felt.scatters());
  EXPECT_EQ(felt.next_spot(), Spot(130, 0));
  felt.call("remove_zones { names: 'b' }");
  EXPECT_EQ(felt.next_spot(), Spot(110, 0));
  felt.set("a", field());
  EXPECT_TRUE(felt.scatters(2));
  felt.set("a", field("budget: 1"));
  EXPECT_EQ(felt.next_spot(2), Spot(120, 0));
}

TEST(Budget, CarriesOnAfterARestart) {
  FullFelt felt;
  EXPECT_EQ(felt.next_spot(), Spot(110, 0));
  felt.restart();
  EXPECT_EQ(felt.next_spot(), Spot(130, 0));
}

}  // namespace
}  // namespace baize::tests
