#pragma once

#include <baize_pile.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

namespace baize::tests {

using Ids = std::vector<std::uint64_t>;

// All that a pile tells of itself.
struct Observation {
  // By id: x, y, radius and state.
  std::map<std::uint64_t, std::tuple<double, double, double, int>> chips;
  Ids visible;
  // By id: the earlier state, the present one, and the chip that buried it.
  std::multimap<std::uint64_t, std::tuple<int, int, std::uint64_t>> changes;

  bool operator==(const Observation&) const = default;
};

// A pile of the C library, which is destroyed with this.
class ObservedPile {
 public:
  ObservedPile() = default;
  ~ObservedPile() { baize_pile_destroy(pile_); }
  ObservedPile(const ObservedPile&) = delete;
  ObservedPile& operator=(const ObservedPile&) = delete;

  baize_pile* get() const { return pile_; }

  std::uint64_t drop(double x, double y, double radius) {
    std::uint64_t id = 0;
    EXPECT_EQ(baize_pile_drop(pile_, x, y, radius, &id), BAIZE_OK);
    return id;
  }

  Ids hit(const baize_shape& shape) {
    std::size_t count = 0;
    EXPECT_EQ(baize_pile_hit(pile_, &shape, nullptr, 0, &count), BAIZE_OK);
    Ids ids(count);
    EXPECT_EQ(baize_pile_hit(pile_, &shape, ids.data(), ids.size(), &count), BAIZE_OK);
    return ids;
  }

  // No chip may have an id above `last_id`.
  Observation observe(std::uint64_t last_id) const {
    Observation seen;
    for (std::uint64_t id = 0; id <= last_id + 1; ++id) {
      if (baize_chip chip; baize_pile_chip(pile_, id, &chip) == BAIZE_OK)
        seen.chips[id] = {chip.x, chip.y, chip.radius, chip.state};
    }
    std::size_t chips = 0;
    std::size_t count = 0;
    EXPECT_EQ(baize_pile_count(pile_, &chips, &count), BAIZE_OK);
    EXPECT_EQ(chips, seen.chips.size());
    seen.visible.resize(count);
    EXPECT_EQ(baize_pile_visible(pile_, seen.visible.data(), count, &count), BAIZE_OK);

    const baize_change* changes = nullptr;
    EXPECT_EQ(baize_pile_changes(pile_, &changes, &count), BAIZE_OK);
    for (const baize_change& change : std::span(changes, count))
      seen.changes.insert({change.id, {change.previous_state, change.state, change.buried_by}});
    return seen;
  }

 private:
  baize_pile* pile_ = baize_pile_create();
};

inline baize_shape circle_shape(double x, double y, double radius) {
  return {BAIZE_SHAPE_CIRCLE, 0, x, y, radius, 0, 0, nullptr, nullptr};
}

inline baize_shape rect_shape(double x, double y, double width, double height) {
  return {BAIZE_SHAPE_RECT, 0, x, y, 0, width, height, nullptr, nullptr};
}

}  // namespace baize::tests
