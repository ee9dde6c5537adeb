#include "command/picture/picture.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "command/picture/frame.hpp"
#include "command/picture/labels.hpp"
#include "command/picture/outline.hpp"

namespace baize::command {
namespace {

bool holds(const Box& outer, const Box& inner) {
  return outer.left <= inner.left && inner.right() <= outer.right() && outer.top <= inner.top &&
         inner.bottom() <= outer.bottom();
}

TEST(Frame, GivesTheSamePixelsAtAnyScaleAndPlace) {
  const auto pixels = [](double unit, double shift) {
    const Box lower = {shift + 2 * unit, shift + 6 * unit, 2 * unit, 2 * unit};
    return Frame({{shift, shift, 2 * unit, 2 * unit}, lower}).to_pixels(lower);
  };
  const Box expected = pixels(1, 0);
  for (const Box& box : {pixels(0.0001, 0), pixels(0.0001, 99'999), pixels(10'000, -100'000)}) {
    EXPECT_NEAR(box.left, expected.left, 0.01);
    EXPECT_NEAR(box.top, expected.top, 0.01);
    EXPECT_NEAR(box.width, expected.width, 0.01);
  }
}

TEST(Frame, YGrowsDownward) {
  const Box upper = {0, -5, 1, 1};
  const Box lower = {0, 5, 1, 1};
  const Frame frame({upper, lower});
  EXPECT_LT(frame.to_pixels(upper).top, frame.to_pixels(lower).top);
}

TEST(Frame, HoldsPointsAndLines) {
  for (const Box& box : {Box{7, 7, 0, 0}, Box{-100'000, 0, 200'000, 0}, Box{0, 0, 0, 0.0001}}) {
    const Frame frame({box});
    EXPECT_TRUE(holds(frame.felt(), frame.to_pixels(box)));
    EXPECT_LT(frame.felt().width + frame.felt().height, 2'500);
  }
}

TEST(Labels, StayOnTheFeltAndApart) {
  const Box felt = {0, 0, 1'000, 800};
  std::mt19937 random(4);
  const auto up_to = [&random](unsigned most) { return static_cast<double>(random() % most); };
  for (std::size_t count = 1; count < 60; ++count) {
    std::vector<Label> labels;
    while (labels.size() < count) {
      const double size = 3 + up_to(300);
      labels.push_back({{up_to(690), up_to(490), size, size}, random() % 2 == 0, "tie", "2 chips"});
    }
    place_labels(labels, felt);
    std::vector<Box> plates;
    for (const Label& label : labels) {
      if (!label.plate) continue;
      ASSERT_TRUE(holds(felt, *label.plate));
      for (const Box& other : plates) ASSERT_FALSE(other.overlaps(*label.plate));
      plates.push_back(*label.plate);
    }
    EXPECT_GE(2 * plates.size(), count);
  }
}

Outline::Ring square(double left, double top, double side) {
  return {{left, top}, {left + side, top}, {left + side, top + side}, {left, top + side}};
}

TEST(Outline, KnowsHolesAndSeparateParts) {
  const Outline polygon({square(0, 0, 90), square(30, 30, 30), square(200, 0, 90)});
  EXPECT_TRUE(polygon.holds({5, 5, 80, 20}));
  EXPECT_TRUE(polygon.holds({210, 10, 70, 70}));
  EXPECT_FALSE(polygon.overlaps({35, 35, 20, 20}));
  EXPECT_FALSE(polygon.overlaps({100, 0, 90, 90}));
  // Each corner of this box is in the polygon, and so is its middle, but the hole is in it too.
  EXPECT_FALSE(polygon.holds({5, 5, 280, 80}));
  EXPECT_FALSE(polygon.holds({1, 1, 50, 50}));
  EXPECT_TRUE(polygon.overlaps({-10, -10, 400, 400}));
}

Label polygon_label(const Outline::Ring& ring, const Box& box, const Point& center) {
  return {.zone = box,
          .name = "dragon",
          .total = "2 chips",
          .lettering = "dragon",
          .polygon = Outline({ring}),
          .center = center,
          .limits = "max 50"};
}

TEST(Labels, OfAnLStandAtItsCentreAndNotInItsBox) {
  const Outline::Ring ring = {{100, 100}, {300, 100}, {300, 500},
                              {700, 500}, {700, 700}, {100, 700}};
  std::vector<Label> labels = {polygon_label(ring, {100, 100, 600, 600}, {217, 583})};
  place_labels(labels, {0, 0, 800, 800});
  const Box print = labels[0].print.value_or(Box());
  EXPECT_DOUBLE_EQ(print.center_x(), 217);
  EXPECT_DOUBLE_EQ(print.center_y(), 583);
  EXPECT_EQ(labels[0].tilt, 0);
  const Outline polygon({ring});
  EXPECT_TRUE(polygon.holds(print));
  EXPECT_TRUE(polygon.holds(labels[0].limits_print.value_or(Box())));
  EXPECT_FALSE(polygon.overlaps(labels[0].plate.value_or(print)));
}

TEST(Labels, KeepAPlateOffTheLetteringOfAZoneThatOthersSurround) {
  const Box felt = {0, 0, 400, 400};
  std::vector<Label> labels = {{.zone = {115, 115, 170, 170},
                                .round = true,
                                .name = "tie",
                                .total = "6 chips worth 430",
                                .lettering = "tie"},
                               {.zone = felt, .name = "field", .total = ""}};
  place_labels(labels, felt);
  EXPECT_FALSE(labels[0].plate.value_or(felt).overlaps(labels[0].print.value_or(felt)));
}

TEST(Labels, RunAlongANarrowPolygon) {
  const Outline::Ring band = {{100, 100}, {160, 100}, {560, 500}, {500, 500}};
  std::vector<Label> labels = {polygon_label(band, {100, 100, 460, 400}, {330, 300})};
  place_labels(labels, {0, 0, 800, 800});
  EXPECT_NEAR(labels[0].tilt, 45, 0.01);
  EXPECT_GE(labels[0].print.value_or(Box()).height, 20);
}

TEST(Picture, ListsTheTotalOfAZoneWithNoRoomForItsLabel) {
  v1::Summary summary;
  for (int index = 0; index < 100; ++index) {
    v1::Zone& zone = *summary.add_zones();
    zone.set_name("split " + std::to_string(index));
    zone.mutable_shape()->mutable_circle()->set_x(index);
    summary.add_totals()->set_count(index == 42 ? 3 : 0);
  }
  const std::string svg = draw_table("wheel", summary, {});
  EXPECT_NE(svg.find(">split 42: 3 chips</text>"), std::string::npos);
  EXPECT_EQ(svg.find(">split 41: no chips</text>"), std::string::npos);
}

}  // namespace
}  // namespace baize::command
