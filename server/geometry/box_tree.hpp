#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/work_meter.hpp"
#include "geometry/contact.hpp"
#include "geometry/shapes.hpp"

namespace baize::geometry {

// A packed R-tree: an index that finds which boxes of a fixed list touch an area. The lowest level
// holds the boxes, with neighbours side by side. Each box of a higher level bounds kFanOut boxes of
// the level below.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Rect> boxes);

  // Calls visit(index) for each box of the list that touches the area, in no order.
  template <typename Visit>
  void for_each_touching(const Rect& area, WorkMeter& work, const Visit& visit) const {
    search(levels_.size() - 1, 0, area, work, visit);
  }

 private:
  static constexpr std::size_t kFanOut = 8;

  template <typename Visit>
  void search(std::size_t level, std::size_t first, const Rect& area, WorkMeter& work,
              const Visit& visit) const {
    const std::vector<Rect>& boxes = levels_[level];
    const std::size_t count = std::min(kFanOut, boxes.size() - first);
    work.scan(count);
    // The answers are gathered as bits, since a branch for each would often be mispredicted.
    unsigned hits = 0;
    for (std::size_t index = 0; index < count; ++index)
      hits |= static_cast<unsigned>(touches(boxes[first + index], area)) << index;
    for (; hits != 0; hits &= hits - 1) {
      const std::size_t hit = first + static_cast<std::size_t>(std::countr_zero(hits));
      if (level == 0) {
        visit(order_[hit]);
      } else {
        search(level - 1, hit * kFanOut, area, work, visit);
      }
    }
  }

  // For each box of the lowest level, this is its index in the list.
  std::vector<std::uint32_t> order_;
  std::vector<std::vector<Rect>> levels_;
};

}  // namespace baize::geometry
