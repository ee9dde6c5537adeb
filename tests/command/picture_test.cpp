#include "command/picture/picture.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "command/picture/frame.hpp"
#include "command/picture/labels.hpp"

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
