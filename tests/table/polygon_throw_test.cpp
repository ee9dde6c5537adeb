// Throws into polygons, through the protocol.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "baize/client/requests.hpp"
#include "coverage/random.hpp"
#include "geometry/contact.hpp"
#include "support/expectations.hpp"

namespace baize::tests {
namespace {

using Ring = std::vector<client::Vertex>;

constexpr int kThrows = 3'000;

Ring box(double x, double y, double width, double height) {
  return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

// A quarter of a circle about the origin, with its middle at the radius 60.
Ring arc(double width, int segments) {
  Ring ring;
  const auto add = [&](double radius, int step) {
    const double angle = std::numbers::pi / 2 * step / segments;
    ring.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  };
  for (int step = 0; step <= segments; ++step) add(60 + width / 2, step);
  for (int step = segments; step >= 0; --step) add(60 - width / 2, step);
  return ring;
}

struct PolygonRoom : Room {
  explicit PolygonRoom(const std::vector<Ring>& rings)
      : zone(client::zone("a", client::polygon_of_rings(rings))) {
    set_zone();
  }

  void set_zone() { EXPECT_TRUE(accepted(dealer->call(client::set_zones("t", {zone})))); }

  // Throws chips of radius 1, so many in each command. Each command clears the table, so that no
  // crowd builds up.
  std::vector<v1::Chip> land(int count, int at_once) {
    v1::Change change;
    change.mutable_remove()->set_all(true);
    for (int index = 0; index < at_once; ++index) client::add_throw(change, {"a", 1});
    std::vector<v1::Chip> chips;
    for (int done = 0; done < count; done += at_once) {
      EXPECT_TRUE(accepted(dealer->call(client::change("t", change))));
      const v1::ChipPage page = dealer->call(client::list_chips("t")).chips();
      chips.insert(chips.end(), page.chips().begin(), page.chips().end());
    }
    return chips;
  }

  v1::Zone zone;
};

using Point = std::pair<double, double>;

// Gives the greatest gap between two samples' distributions, as the test of Kolmogorov and Smirnov.
double greatest_gap(std::vector<double> left, std::vector<double> right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  const auto share = [](const std::vector<double>& sample, double value) {
    return static_cast<double>(std::ranges::upper_bound(sample, value) - sample.begin()) /
           static_cast<double>(sample.size());
  };
  double gap = 0;
  for (const auto* sample : {&left, &right}) {
    for (const double value : *sample)
      gap = std::max(gap, std::abs(share(left, value) - share(right, value)));
  }
  return gap;
}

// Compares the throws with a plain method, which draws evenly from some larger area until the chip
// fits. They are compared along both axes, both diagonals, and the distance from the origin.
template <typename Draw>
void expect_uniform(const std::vector<Ring>& rings, const Draw& draw) {
  PolygonRoom room(rings);
  const geometry::Shape shape = shape_of(room.zone.shape());
  Random random(1);
  const auto share = [&random] { return random.between(0, 999'999'999) / 1e9; };
  std::vector<Point> expected;
  while (expected.size() < kThrows) {
    const auto [x, y] = draw(share(), share());
    const auto steps = [](double units) {
      return static_cast<geometry::Length>(geometry::to_steps(units));
    };
    if (contact(shape, {steps(x), steps(y), steps(1)}) == geometry::Contact::kInside)
      expected.emplace_back(x, y);
  }

  // A lone throw starts from the whole zone, and the throws of one command narrow it down.
  for (const int at_once : {1, 500}) {
    std::vector<Point> thrown;
    for (const v1::Chip& chip : room.land(kThrows, at_once)) {
      ASSERT_EQ(chip.zone(), 1U) << chip.ShortDebugString();
      ASSERT_EQ(chip.contacts(0).contact(), v1::CONTACT_INSIDE) << chip.ShortDebugString();
      thrown.emplace_back(chip.x(), chip.y());
    }
    ASSERT_EQ(thrown.size(), kThrows);
    for (std::size_t way = 0; way < 5; ++way) {
      const auto measure = [way](const std::vector<Point>& points) {
        std::vector<double> values;
        values.reserve(points.size());
        for (const auto& [x, y] : points)
          values.push_back(std::array{x, y, x + y, x - y, std::hypot(x, y)}.at(way));
        return values;
      };
      // Two samples of one distribution differ by more than this once in 10,000 times.
      EXPECT_LT(greatest_gap(measure(thrown), measure(expected)), 2.23 * std::sqrt(2.0 / kThrows))
          << at_once << " at once, way " << way;
    }
  }
}

Point in_square(double across, double down) { return {60 * across, 60 * down}; }

TEST(PolygonThrows, AreUniformInAnL) {
  expect_uniform({{{0, 0}, {60, 0}, {60, 3}, {8, 3}, {8, 40}, {0, 40}}}, in_square);
}

TEST(PolygonThrows, AreUniformInAFrame) {
  expect_uniform({box(0, 0, 60, 60), box(2.5, 2.2, 54, 55)}, in_square);
}

// The chip fits on a thousandth of the arc's box.
TEST(PolygonThrows, AreUniformInAThinArc) {
  expect_uniform({arc(2.04, 48)}, [](double along, double across) {
    const double radius = std::sqrt(59.9 * 59.9 + across * (60.1 * 60.1 - 59.9 * 59.9));
    const double angle = along * std::numbers::pi / 2;
    return Point(radius * std::cos(angle), radius * std::sin(angle));
  });
}

// The chip fits on less than a hundred-millionth of the box.
TEST(PolygonThrows, AreUniformInTwoPartsFarApart) {
  expect_uniform({box(0, 0, 5, 5), box(90'000, 80'000, 8, 7)}, [](double across, double down) {
    return across < 0.5 ? Point(20 * across, 10 * down)
                        : Point(89'990 + 20 * across, 80'000 + 10 * down);
  });
}

TEST(PolygonThrows, StillScatterInAnArcThatIsHardlyWiderThanTheChip) {
  std::vector<double> places;
  for (const v1::Chip& chip : PolygonRoom({arc(2.001, 60)}).land(100, 1)) {
    EXPECT_EQ(chip.contacts(0).contact(), v1::CONTACT_INSIDE);
    places.push_back(chip.x());
  }
  std::ranges::sort(places);
  EXPECT_EQ(std::ranges::adjacent_find(places), places.end());
}

TEST(PolygonThrows, LandOnTheCenterOfAStackOrIfTheChipDoesNotFit) {
  for (const bool is_stack : {false, true}) {
    PolygonRoom room({arc(is_stack ? 10 : 1.9, 16)});
    room.zone.set_stack(is_stack);
    room.set_zone();
    room.restart();
    const v1::Point center = room.look().summary().zones(0).center();
    EXPECT_NEAR(std::hypot(center.x(), center.y()), 60, 0.2);
    for (const v1::Chip& chip : room.land(2, 2)) {
      EXPECT_EQ(Point(chip.x(), chip.y()), Point(center.x(), center.y()));
      EXPECT_EQ(chip.zone(), 1U);
    }
  }
}

// Another zone leaves one spot in 200, so a throw now and then needs more than the usual tries.
TEST(PolygonThrows, DoNotGiveUpOnAZoneThatTheirCommandHasHit) {
  PolygonRoom room({box(0, 0, 202, 400)});
  room.dealer->call(client::set_zones("t", {client::zone("b", client::rect(0, 0, 200, 400), 1)}));
  EXPECT_EQ(room.land(1'000, 1'000).size(), 1'000U);
}

TEST(PolygonThrows, KeepToABudget) {
  PolygonRoom room({arc(10, 16)});
  room.zone.set_budget(5);
  room.set_zone();
  const auto is_visible = [](const v1::Chip& chip) { return chip.state() != v1::STATE_COVERED; };
  EXPECT_EQ(std::ranges::count_if(room.land(200, 200), is_visible), 5);
}

}  // namespace
}  // namespace baize::tests
