#include <gtest/gtest.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coverage/each_seed.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/center.hpp"
#include "geometry/contact.hpp"

namespace baize::geometry {
namespace {

using tests::for_each_seed;
using tests::Random;
using Rings = std::vector<std::vector<Point>>;
using Fraction = boost::multiprecision::number<boost::multiprecision::cpp_rational_backend,
                                               boost::multiprecision::et_off>;

constexpr Length kEnd = kMaxCoordinate;

// Finds the nearest point of every edge in exact fractions, and casts a ray downwards.
Contact slow_contact(const Rings& rings, const Circle& chip) {
  bool is_odd = false;
  std::vector<Fraction> squared_distances;
  for (const std::vector<Point>& ring : rings) {
    for (std::size_t index = 0; index < ring.size(); ++index) {
      const Point to = ring[(index + 1) % ring.size()];
      const Fraction x = Fraction(ring[index].x) - chip.x;
      const Fraction y = Fraction(ring[index].y) - chip.y;
      const Fraction across = Fraction(to.x) - ring[index].x;
      const Fraction up = Fraction(to.y) - ring[index].y;
      const Fraction length = across * across + up * up;
      const Fraction share =
          length == 0 ? 0 : std::clamp<Fraction>(-(x * across + y * up) / length, 0, 1);
      squared_distances.push_back((x + share * across) * (x + share * across) +
                                  (y + share * up) * (y + share * up));
      if ((x < 0) != (x + across < 0) && y - x / across * up < 0) is_odd = !is_odd;
    }
  }
  const Fraction nearest = *std::ranges::min_element(squared_distances);
  const Fraction radius = Fraction(chip.radius) * chip.radius;
  if (is_odd || nearest == 0) return nearest >= radius ? Contact::kInside : Contact::kCenter;
  return nearest <= radius ? Contact::kTouch : Contact::kNone;
}

std::string describe(const Rings& rings, const Circle& chip) {
  std::string text;
  for (const std::vector<Point>& ring : rings) {
    for (const auto [x, y] : ring) text += std::to_string(x) + ',' + std::to_string(y) + ' ';
    text += "/ ";
  }
  return text + "chip " + std::to_string(chip.x) + ',' + std::to_string(chip.y) + ',' +
         std::to_string(chip.radius);
}

// A coarse grid has many ties. It may span the whole range or lie in a corner of it, and a nudge of
// one step then breaks a tie by as little as can be.
class Grid {
 public:
  explicit Grid(Random& random)
      : random_(random),
        pitch_(random.pick<Length>({1, 1, 10'007, kEnd / 50, kEnd / 5})),
        origin_(random.between(-1, 1) * (kEnd - 5 * pitch_)) {}

  Point point() { return {coordinate(), coordinate()}; }
  Circle chip() {
    const Length radius = std::min(random_.between(0, 5) * pitch_, kMaxRadius) + nudge();
    return {coordinate(), coordinate(), std::clamp(radius, 0, kMaxRadius)};
  }
  Rings rings() {
    Rings rings(random_.between(1, 3));
    for (std::vector<Point>& ring : rings) {
      ring.resize(random_.between(3, random_.one_in(4) ? 20 : 5));
      for (Point& each : ring) each = point();
    }
    return rings;
  }

 private:
  Length nudge() { return random_.one_in(6) ? random_.sign() : 0; }
  Length coordinate() {
    return std::clamp(origin_ + random_.between(-5, 5) * pitch_ + nudge(), -kEnd, kEnd);
  }

  Random& random_;
  Length pitch_;
  Length origin_;
};

TEST(PolygonContact, AgreesWithASlowExactMethod) {
  std::map<Contact, int> seen;
  for_each_seed(100, [&](Random& random) {
    Grid grid(random);
    const Rings rings = grid.rings();
    const Shape polygon = Polygon(rings);
    for (int count = 0; count < 30; ++count) {
      const Circle chip = grid.chip();
      const Contact expected = slow_contact(rings, chip);
      ASSERT_EQ(contact(polygon, chip), expected) << describe(rings, chip);
      ++seen[expected];
    }
  });
  EXPECT_EQ(seen.size(), 4U);
}

TEST(PolygonContact, IsExactForTheLongestEdges) {
  // The long edge has the slope 3/4, and the chips' centres are exactly kMaxRadius from it.
  const Shape triangle = Polygon({{{-kEnd, -750'000'000}, {kEnd, 750'000'000}, {kEnd, -kEnd}}});
  EXPECT_EQ(contact(triangle, {-60'000'000, 80'000'000, kMaxRadius}), Contact::kTouch);
  EXPECT_EQ(contact(triangle, {60'000'000, -80'000'000, kMaxRadius}), Contact::kInside);
  // These are a fifth of a step further and nearer.
  EXPECT_EQ(contact(triangle, {-59'999'999, 80'000'001, kMaxRadius}), Contact::kNone);
  EXPECT_EQ(contact(triangle, {60'000'001, -79'999'999, kMaxRadius}), Contact::kCenter);

  // This point is less than a billionth of a step below the long edge.
  const Point beside{kEnd - 1, kEnd - 2};
  const std::vector<Point> above{{-kEnd, -kEnd}, {kEnd, kEnd - 1}, {-kEnd, kEnd}};
  const std::vector<Point> below{{-kEnd, -kEnd}, {kEnd, kEnd - 1}, {kEnd, -kEnd}};
  EXPECT_EQ(contact(Polygon({above}), {beside.x, beside.y, 0}), Contact::kNone);
  EXPECT_EQ(contact(Polygon({below}), {beside.x, beside.y, 0}), Contact::kInside);
}

TEST(PolygonContact, IsThatOfTheSameRect) {
  for_each_seed(1'000, [](Random& random) {
    Grid grid(random);
    const Rect rect = joined(bounds(grid.point()), bounds(grid.point()));
    std::vector<Point> ring{{rect.min_x, rect.min_y},
                            {rect.max_x, rect.min_y},
                            {rect.max_x, rect.max_y},
                            {rect.min_x, rect.max_y}};
    std::rotate(ring.begin(), ring.begin() + random.between(0, 3), ring.end());
    if (random.one_in(2)) std::ranges::reverse(ring);
    if (random.one_in(2)) ring.push_back(ring.front());
    const Shape polygon = Polygon({ring});
    for (int count = 0; count < 100; ++count) {
      const Circle chip = grid.chip();
      ASSERT_EQ(contact(polygon, chip), contact(rect, chip)) << describe({ring}, chip);
    }
  });
}

// Whether a chip of this radius fits at the polygon's centre.
bool fits_at_center(const Rings& rings, Length radius) {
  const Shape polygon = Polygon(rings);
  const auto [x, y] = find_center(polygon);
  return contact(polygon, {x, y, radius}) == Contact::kInside;
}

TEST(Center, IsAlwaysInThePolygon) {
  for_each_seed(200, [](Random& random) {
    const Rings rings = Grid(random).rings();
    EXPECT_TRUE(fits_at_center(rings, 0)) << describe(rings, {});
  });
  EXPECT_TRUE(fits_at_center({{{0, 0}, {7, 3}, {14, 6}}}, 0));
}

TEST(Center, IsNearlyAsDeepAsAnyPoint) {
  // The largest circle in this L lies in its corner, and has the radius 11,716.
  EXPECT_TRUE(fits_at_center(
      {{{0, 0}, {90'000, 0}, {90'000, 20'000}, {20'000, 20'000}, {20'000, 90'000}, {0, 90'000}}},
      11'350));
  // The larger of two squares that are far apart.
  EXPECT_TRUE(fits_at_center({{{-kEnd, 0}, {100 - kEnd, 0}, {100 - kEnd, 100}, {-kEnd, 100}},
                              {{kEnd, 9}, {kEnd - 400, 9}, {kEnd - 400, 409}, {kEnd, 409}}},
                             194));
  // A bent strip that is ten million times as long as it is wide.
  EXPECT_TRUE(fits_at_center(
      {{{-kEnd, 0}, {0, kEnd}, {kEnd, 0}, {kEnd - 200, 0}, {0, kEnd - 200}, {200 - kEnd, 0}}}, 65));
}

TEST(Center, IsTheMiddleOfALongRect) {
  const Polygon strip({{{0, 0}, {9'000, 0}, {9'000, 1'000}, {0, 1'000}}});
  EXPECT_EQ(find_center(strip), (Point{4'500, 500}));
}

TEST(Center, IsHalfWayAlongAnArc) {
  std::vector<Point> ring(66);
  for (std::size_t index = 0; index <= 32; ++index) {
    const double angle = static_cast<double>(index) / 16 - 1;
    const auto at = [angle](double radius) {
      return Point{static_cast<Length>(radius * std::sin(angle)),
                   static_cast<Length>(radius * std::cos(angle))};
    };
    ring[index] = at(1'000'000);
    ring[65 - index] = at(900'000);
  }
  EXPECT_LT(std::abs(find_center(Polygon({ring})).x), 100'000);
}

TEST(BoxTree, FindsWhatAScanFinds) {
  for_each_seed(100, [](Random& random) {
    const auto random_box = [&random] {
      const Length size = random.one_in(20) ? 1'000 : 30;
      const Point corner{random.between(-500, 500), random.between(-500, 500)};
      return Rect{corner.x, corner.y, corner.x + random.between(0, size),
                  corner.y + random.between(0, size)};
    };
    std::vector<Rect> boxes(random.pick<std::size_t>({0, 1, 8, 9, 64, 65, 513, 2'047}));
    std::ranges::generate(boxes, random_box);
    const BoxTree tree(boxes);
    for (int count = 0; count < 20; ++count) {
      const Rect area = random_box();
      std::multiset<std::size_t> expected;
      for (std::size_t index = 0; index < boxes.size(); ++index) {
        if (touches(boxes[index], area)) expected.insert(index);
      }
      std::multiset<std::size_t> found;
      WorkMeter work;
      tree.for_each_touching(area, work, [&found](std::size_t index) { found.insert(index); });
      ASSERT_EQ(found, expected);
    }
  });
}

}  // namespace
}  // namespace baize::geometry
