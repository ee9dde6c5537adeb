#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/assert.hpp"
#include "base/prefetch.hpp"
#include "coverage/occupancy_tree.hpp"
#include "geometry/shapes.hpp"

namespace baize::coverage {

// Finding a cell of a grid costs about as much as scanning this many of its items.
inline constexpr std::size_t kScansPerCell = 16;

// A hierarchical hash grid, which is a spatial index for any mix of sizes and distances. It has a
// level for each power of two that diameters round up to, and that power is the width of the
// level's cells. Only levels and cells that hold something are stored.
//
// An item is in one cell alone, the one that contains its centre. A search makes up for that by
// widening its area by the reach of the level's largest item. The caller reads and edits whole
// cells, and so chooses the order within them.
template <typename Item>
class Grid {
 public:
  using Cell = std::vector<Item>;
  // A cell's level, and its key within that level.
  using CellId = std::pair<int, std::uint64_t>;

  // Gives the cell for a new item, to which the caller must add exactly that one item. The radius
  // of `place` picks the level, and its centre the cell. The item extends `reach` from that centre.
  Cell& cell_for_insert(const geometry::Circle& place, geometry::Length reach) {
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

  // Gives false only if the cells near the area hold at most `count` items. It reads no cell, and
  // goes by the most that a cell of each level has ever held after `cell_for_insert`.
  bool may_exceed(const geometry::Rect& area, std::size_t count) const {
    for (const Level& level : levels_) {
      const CellRange range = level.near(area);
      if (!range.spans_under(kDirectSpan)) return true;
      const std::size_t upper_bound = level.fullest * kDirectSpan * kDirectSpan;
      if (upper_bound > count) return true;
      count -= upper_bound;
    }
    return false;
  }

  // Gives the cell at `place`, or null if it is empty.
  const Cell* find(const geometry::Circle& place) const {
    const auto level = find_level(levels_, place);
    if (level == levels_.end()) return nullptr;
    const auto cell = level->cells.find(cell_id(place).second);
    return cell == level->cells.end() ? nullptr : &cell->second;
  }

  // Calls change(cell) on the cell at `place`, which must hold something.
  template <typename Change>
  void edit(const geometry::Circle& place, const Change& change) {
    const auto level = find_level(levels_, place);
    BAIZE_ASSERT(level != levels_.end());
    const auto [x, y] = level->locate(place);
    const auto found = level->cells.find(key(x, y));
    BAIZE_ASSERT(found != level->cells.end());
    Cell& cell = found->second;
    change(cell);
    if (!cell.empty()) return;
    level->erase_cell(x, y);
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
      // Empty cells are erased afterwards, since the search may be walking the occupancy tree.
      for (const auto& [x, y] : emptied_) level.erase_cell(x, y);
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
        baize::prefetch(&cell[index]);
      return false;
    });
  }

  template <typename Visit>
  void for_each_item(const Visit& visit) {
    for (Level& level : levels_) {
      for (auto& cell : level.cells) std::for_each(cell.second.begin(), cell.second.end(), visit);
    }
  }

  // Two places have the same id exactly when they have the same cell.
  static CellId cell_id(const geometry::Circle& place) {
    const int shift = shift_for(place);
    return {shift, key(biased(place.x) >> shift, biased(place.y) >> shift)};
  }

 private:
  struct Level {
    // The cells are 2^shift steps wide.
    int shift;
    // The furthest that an item has extended from its centre.
    geometry::Length reach;
    // The most items that a cell has held.
    std::size_t fullest;
    boost::unordered_flat_map<std::uint64_t, Cell> cells;
    OccupancyTree occupancy;

    std::pair<std::uint32_t, std::uint32_t> locate(const geometry::Circle& place) const {
      return {biased(place.x) >> shift, biased(place.y) >> shift};
    }
    CellRange near(const geometry::Rect& area) const {
      const geometry::Rect wide = geometry::grown(area, reach);
      return CellRange{biased(wide.min_x), biased(wide.min_y), biased(wide.max_x),
                       biased(wide.max_y)}
          .coarser(shift);
    }
    void erase_cell(std::uint32_t x, std::uint32_t y) {
      cells.erase(key(x, y));
      occupancy.erase(x, y);
    }
  };

  // Up to this many cells a side, asking for each is quicker than walking the occupancy tree.
  static constexpr std::uint32_t kDirectSpan = 5;

  static int shift_for(const geometry::Circle& place) {
    return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(2 * place.radius - 1)));
  }
  // Adds 2^31, which makes a coordinate unsigned and keeps its order.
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

  // Calls test(cell, x, y) on the level's cells near the area, until it gives true.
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
