#include <baize_pile.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <string>

#include "embed/observed_pile.hpp"

namespace baize::tests {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Every test leaves the pile, and the arguments that a call could write to, as they were.
class BadInput : public testing::Test {
 protected:
  void SetUp() override {
    const std::uint64_t removed = pile_.drop(9, 9, 1);
    ASSERT_EQ(baize_pile_remove(pile, &removed, 1), BAIZE_OK);
    pile_.drop(0, 0, 1);
    pile_.drop(0, 0, 2);
    before_ = pile_.observe(3);
    ASSERT_EQ(before_.changes.size(), 1U);
  }

  void TearDown() override {
    EXPECT_EQ(pile_.observe(3), before_);
    EXPECT_EQ(std::tuple(id, count, number), std::tuple(77U, 77U, 77));
    EXPECT_EQ(pile_.drop(5, 5, 1), 4U);
  }

  void expect_refused(const baize_shape& shape, int error) {
    EXPECT_EQ(baize_pile_hit(pile, &shape, &id, 1, &count), error);
    EXPECT_EQ(baize_pile_contact(&shape, 0, 0, 1, &number), error);
  }

  void expect_coordinate_refused(double bad, int error) {
    for (const auto& [x, y] : {std::pair(bad, 0.0), std::pair(0.0, bad)}) {
      const baize_shape good = circle_shape(0, 0, 1);
      const std::uint32_t size = 3;
      const std::array points{0.0, 0.0, 1.0, 0.0, x, y};
      EXPECT_EQ(baize_pile_drop(pile, x, y, 1, &id), error) << bad;
      EXPECT_EQ(baize_pile_move(pile, 3, x, y), error) << bad;
      EXPECT_EQ(baize_pile_contact(&good, x, y, 1, &number), error) << bad;
      expect_refused(circle_shape(x, y, 1), error);
      expect_refused(rect_shape(x, y, 1, 1), error);
      expect_refused({BAIZE_SHAPE_POLYGON, 1, 0, 0, 0, 0, 0, &size, points.data()}, error);
    }
  }

  ObservedPile pile_;
  baize_pile* const pile = pile_.get();
  std::uint64_t id = 77;
  std::size_t count = 77;
  int number = 77;

 private:
  Observation before_;
};

TEST_F(BadInput, NullPointers) {
  const baize_shape shape = circle_shape(0, 0, 1);
  const baize_change* changes = nullptr;
  baize_chip chip;
  const std::array errors{baize_pile_drop(nullptr, 0, 0, 1, &id),
                          baize_pile_drop(pile, 0, 0, 1, nullptr),
                          baize_pile_move(nullptr, 2, 0, 0),
                          baize_pile_remove(nullptr, &id, 1),
                          baize_pile_remove(pile, nullptr, 1),
                          baize_pile_clear(nullptr),
                          baize_pile_forget_covered(nullptr, 1),
                          baize_pile_changes(nullptr, &changes, &count),
                          baize_pile_changes(pile, nullptr, &count),
                          baize_pile_changes(pile, &changes, nullptr),
                          baize_pile_state(nullptr, 2, &number),
                          baize_pile_state(pile, 2, nullptr),
                          baize_pile_chip(nullptr, 2, &chip),
                          baize_pile_chip(pile, 2, nullptr),
                          baize_pile_count(nullptr, &count, &count),
                          baize_pile_count(pile, nullptr, &count),
                          baize_pile_count(pile, &count, nullptr),
                          baize_pile_visible(nullptr, &id, 1, &count),
                          baize_pile_visible(pile, nullptr, 1, &count),
                          baize_pile_visible(pile, &id, 1, nullptr),
                          baize_pile_hit(nullptr, &shape, &id, 1, &count),
                          baize_pile_hit(pile, nullptr, &id, 1, &count),
                          baize_pile_hit(pile, &shape, nullptr, 1, &count),
                          baize_pile_hit(pile, &shape, &id, 1, nullptr),
                          baize_pile_contact(nullptr, 0, 0, 1, &number),
                          baize_pile_contact(&shape, 0, 0, 1, nullptr)};
  for (std::size_t index = 0; index < errors.size(); ++index)
    EXPECT_EQ(errors[index], BAIZE_ERROR_NULL_POINTER) << "call " << index;
  const std::uint32_t size = 3;
  expect_refused({BAIZE_SHAPE_POLYGON, 1, 0, 0, 0, 0, 0, nullptr, &kNan}, BAIZE_ERROR_NULL_POINTER);
  expect_refused({BAIZE_SHAPE_POLYGON, 1, 0, 0, 0, 0, 0, &size, nullptr}, BAIZE_ERROR_NULL_POINTER);
  baize_pile_destroy(nullptr);
}

TEST_F(BadInput, NotANumber) {
  expect_coordinate_refused(kNan, BAIZE_ERROR_NOT_A_NUMBER);
  EXPECT_EQ(baize_pile_drop(pile, 0, 0, kNan, &id), BAIZE_ERROR_NOT_A_NUMBER);
  for (const baize_shape& shape :
       {circle_shape(0, 0, kNan), rect_shape(0, 0, kNan, 1), rect_shape(0, 0, 1, kNan)})
    expect_refused(shape, BAIZE_ERROR_NOT_A_NUMBER);
}

TEST_F(BadInput, LengthsOutOfRange) {
  for (const double far : {100'000.0001, -100'000.0001, 1e300, kInfinity, -kInfinity})
    expect_coordinate_refused(far, BAIZE_ERROR_OUT_OF_RANGE);
  for (const double radius : {0.0, 0.00004, -1.0, 10'000.0001, kInfinity})
    EXPECT_EQ(baize_pile_drop(pile, 0, 0, radius, &id), BAIZE_ERROR_OUT_OF_RANGE) << radius;
  for (const baize_shape& shape :
       {circle_shape(0, 0, -0.00001), circle_shape(0, 0, 10'001), rect_shape(0, 0, -1, 1),
        rect_shape(1, 0, 100'000, 1), rect_shape(0, -100'000, 1, 200'000.0001)})
    expect_refused(shape, BAIZE_ERROR_OUT_OF_RANGE);
}

TEST_F(BadInput, UnknownAndRepeatedIds) {
  for (const std::uint64_t unknown : Ids{0, 1, 4, (std::uint64_t{1} << 32U) + 2}) {
    const Ids ids{3, unknown};
    baize_chip chip;
    EXPECT_EQ(baize_pile_move(pile, unknown, 0, 0), BAIZE_ERROR_UNKNOWN_ID);
    EXPECT_EQ(baize_pile_remove(pile, ids.data(), ids.size()), BAIZE_ERROR_UNKNOWN_ID);
    EXPECT_EQ(baize_pile_state(pile, unknown, &number), BAIZE_ERROR_UNKNOWN_ID);
    EXPECT_EQ(baize_pile_chip(pile, unknown, &chip), BAIZE_ERROR_UNKNOWN_ID);
  }
  const Ids twice{3, 3};
  EXPECT_EQ(baize_pile_remove(pile, twice.data(), twice.size()), BAIZE_ERROR_REPEATED_ID);
}

TEST_F(BadInput, BadShapes) {
  const std::array<std::uint32_t, 2> sizes{3, 2};
  const std::array<double, 10> points{};
  expect_refused({}, BAIZE_ERROR_BAD_SHAPE);
  for (const std::uint32_t rings : {0, 2}) {
    expect_refused({BAIZE_SHAPE_POLYGON, rings, 0, 0, 0, 0, 0, sizes.data(), points.data()},
                   BAIZE_ERROR_BAD_SHAPE);
  }
}

TEST(Library, EachErrorHasItsOwnMessage) {
  std::set<std::string> messages;
  for (int error = -1; error <= BAIZE_ERROR_BAD_SHAPE; ++error)
    EXPECT_TRUE(messages.insert(baize_pile_error_message(error)).second) << error;
}

TEST(Library, TheLimitsThemselvesAreAccepted) {
  ObservedPile pile;
  pile.drop(-100'000.00004, 100'000, 10'000);
  pile.drop(100'000, -100'000, 0.00005);
  const Observation seen = pile.observe(2);
  EXPECT_EQ(seen.chips.at(1), std::tuple(-100'000, 100'000, 10'000, BAIZE_STATE_EXPOSED));
  EXPECT_EQ(seen.chips.at(2), std::tuple(100'000, -100'000, 0.0001, BAIZE_STATE_EXPOSED));
  EXPECT_EQ(pile.hit(rect_shape(-100'000, -100'000, 200'000, 200'000)), (Ids{2, 1}));
}

TEST(Library, AShortBufferGetsTheStartOfAList) {
  ObservedPile pile;
  for (const double x : {0, 1, 2}) pile.drop(x, 0, 2);
  const baize_shape point = circle_shape(1, 0, 0);
  Ids ids(3);
  std::size_t count = 0;
  EXPECT_EQ(baize_pile_visible(pile.get(), ids.data(), 2, &count), BAIZE_OK);
  EXPECT_EQ(std::pair(ids, count), std::pair(Ids{1, 2, 0}, std::size_t{3}));
  EXPECT_EQ(baize_pile_hit(pile.get(), &point, ids.data(), 2, &count), BAIZE_OK);
  EXPECT_EQ(std::pair(ids, count), std::pair(Ids{3, 2, 0}, std::size_t{3}));
}

}  // namespace
}  // namespace baize::tests
