#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "coverage/occupancy.hpp"
#include "geometry/shapes.hpp"

namespace baize::coverage {

// A spatial index that copes with any mix of sizes and distances. It has a hashed grid for each
// power of two that radii fall under, with cells about as wide as those chips.
template <typename Item>
class Grid {
 public:
  using Cell = std::vector<Item>;

  // The cell for an item at `place`, whose radius picks the grid. The item extends `reach` from the
  // centre. The caller must add that one item.
  Cell& open(const geometry::Circle& place, geometry::Length reach) {
    auto level = find_level(levels_, place);
    if (level == levels_.end())
      level = levels_.insert(level, Level{shift_for(place), 0, 0, {}, {}});
    level->reach = std::max(level->reach, reach);
    const auto [x, y] = level->locate(place);
    const auto [cell, added] = level->cells.try_emplace(key(x, y));
    if (added) level->occupancy.insert(x, y);
    level->fullest = std::max(level->fullest, cell->second.size() + 1);
    return cell->second;
  }

  // False if `open` cannot have put more than `count` items in the cells near the area. It looks at
  // none of them.
  bool may_exceed(const geometry::Rect& area, std::size_t count) const {
    for (const Level& level : levels_) {
      const CellRange range = level.near(area);
      if (!range.spans_under(kDirectSpan)) return true;
      const std::size_t most = level.fullest * kDirectSpan * kDirectSpan;
      if (most > count) return true;
      count -= most;
    }
    return false;
  }

  // The cell at `place`, or null.
  const Cell* find(const geometry::Circle& place) const {
    const auto level = find_level(levels_, place);
    if (level == levels_.end()) return nullptr;
    const auto cell = level->cells.find(cell_name(place).second);
    return cell == level->cells.end() ? nullptr : &cell->second;
  }

  // Calls change(cell) on the existing cell at `place`.
  template <typename Change>
  void edit(const geometry::Circle& place, const Change& change) {
    const auto level = find_level(levels_, place);
    const auto [x, y] = level->locate(place);
    Cell& cell = level->cells.find(key(x, y))->second;
    change(cell);
    if (!cell.empty()) return;
    level->close(x, y);
    if (level->cells.empty()) levels_.erase(level);
  }

  // Calls change(cell) on every cell that may hold an item which touches the area.
  template <typename Change>
  void edit_near(const geometry::Rect& area, const Change& change) {
    for (Level& level : levels_) {
      any_in(level, area, [&](Cell& cell, std::uint32_t x, std::uint32_t y) {
        change(cell);
        if (cell.empty()) emptied_.emplace_back(x, y);
        return false;
      });
      for (const auto& [x, y] : emptied_) level.close(x, y);
      emptied_.clear();
    }
    std::erase_if(levels_, [](const Level& level) { return level.cells.empty(); });
  }

  // Calls test(cell) on every cell that may hold an item which touches the area, until it gives
  // true.
  template <typename Test>
  bool any_near(const geometry::Rect& area, const Test& test) const {
    for (const Level& level : levels_) {
      const auto look = [&test](const Cell& cell, std::uint32_t, std::uint32_t) {
        return test(cell);
      };
      if (any_in(level, area, look)) return true;
    }
    return false;
  }

  template <typename Visit>
  void for_each_near(const geometry::Rect& area, const Visit& visit) const {
    any_near(area, [&visit](const Cell& cell) {
      visit(cell);
      return false;
    });
  }

  // Starts to fetch the cells near the area into the processor's cache.
  void prefetch(const geometry::Rect& area) const {
    constexpr std::size_t kItemsInALine = 64 / sizeof(Item);
    any_near(area, [](const Cell& cell) {
      for (std::size_t index = 0; index < cell.size(); index += kItemsInALine)
        __builtin_prefetch(&cell[index]);
      // Or g++ takes the function for one with no effect, and drops it.
      asm volatile("");
      return false;
    });
  }

  template <typename Visit>
  void for_each_item(const Visit& visit) {
    for (Level& level : levels_) {
      for (auto& cell : level.cells) std::for_each(cell.second.begin(), cell.second.end(), visit);
    }
  }

  // Equal for two places exactly when they have the same cell.
  static std::pair<int, std::uint64_t> cell_name(const geometry::Circle& place) {
    const int shift = shift_for(place);
    return {shift, key(biased(place.x) >> shift, biased(place.y) >> shift)};
  }

 private:
  struct Level {
    int shift;
    geometry::Length reach;
    // The most items that a cell has held.
    std::size_t fullest;
    boost::unordered_flat_map<std::uint64_t, Cell> cells;
    Occupancy occupancy;

    std::pair<std::uint32_t, std::uint32_t> locate(const geometry::Circle& place) const {
      return {biased(place.x) >> shift, biased(place.y) >> shift};
    }
    CellRange near(const geometry::Rect& area) const {
      const geometry::Rect wide = geometry::grown(area, reach);
      return CellRange{biased(wide.min_x), biased(wide.min_y), biased(wide.max_x),
                       biased(wide.max_y)}
          .coarser(shift);
    }
    void close(std::uint32_t x, std::uint32_t y) {
      cells.erase(key(x, y));
      occupancy.erase(x, y);
    }
  };

  // Up to this many cells a side, asking for each is quicker than walking the occupancy tree.
  static constexpr std::uint32_t kDirectSpan = 5;

  static int shift_for(const geometry::Circle& place) {
    return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(2 * place.radius - 1)));
  }
  static std::uint32_t biased(geometry::Length coordinate) {
    return static_cast<std::uint32_t>(coordinate) ^ 0x8000'0000U;
  }
  static std::uint64_t key(std::uint64_t x, std::uint64_t y) { return x << 32U | y; }

  template <typename Levels>
  static auto find_level(Levels& levels, const geometry::Circle& place) {
    const int shift = shift_for(place);
    auto level = levels.begin();
    while (level != levels.end() && level->shift != shift) ++level;
    return level;
  }

  template <typename AnyLevel, typename Test>
  static bool any_in(AnyLevel& level, const geometry::Rect& area, const Test& test) {
    const CellRange range = level.near(area);
    const auto look = [&](std::uint32_t x, std::uint32_t y) {
      const auto cell = level.cells.find(key(x, y));
      return cell != level.cells.end() && test(cell->second, x, y);
    };
    if (!range.spans_under(kDirectSpan)) return level.occupancy.any_of(range, look);
    for (std::uint32_t x = range.min_x; x <= range.max_x; ++x) {
      for (std::uint32_t y = range.min_y; y <= range.max_y; ++y) {
        if (look(x, y)) return true;
      }
    }
    return false;
  }

  std::vector<Level> levels_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> emptied_;
};

}  // namespace baize::coverage
