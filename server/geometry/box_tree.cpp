#include "geometry/box_tree.hpp"

#include <numeric>
#include <utility>

namespace baize::geometry {
namespace {

// Orders the boxes so that each aligned run of 2^n of them lies close together. It cuts them in two
// across the longer side of the area that their middles cover, and does the same to each part.
void gather(std::span<const Rect> boxes, std::span<std::uint32_t> order) {
  if (order.size() <= 2) return;
  Rect area = bounds(middle(boxes[order.front()]));
  for (const std::uint32_t index : order) area = joined(area, bounds(middle(boxes[index])));
  const auto axis = is_wide(area) ? &Point::x : &Point::y;
  const std::size_t cut = std::bit_floor(order.size() - 1);
  std::nth_element(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(cut), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) {
                     return middle(boxes[a]).*axis < middle(boxes[b]).*axis;
                   });
  gather(boxes, order.first(cut));
  gather(boxes, order.subspan(cut));
}

}  // namespace

BoxTree::BoxTree(std::span<const Rect> boxes) : order_(boxes.size()), levels_(1) {
  std::iota(order_.begin(), order_.end(), 0);
  gather(boxes, order_);
  for (const std::uint32_t index : order_) levels_[0].push_back(boxes[index]);
  while (levels_.back().size() > kFanOut) {
    std::vector<Rect> above;
    for (std::size_t index = 0; index < levels_.back().size(); ++index) {
      const Rect& box = levels_.back()[index];
      if (index % kFanOut == 0) above.push_back(box);
      above.back() = joined(above.back(), box);
    }
    levels_.push_back(std::move(above));
  }
}

}  // namespace baize::geometry
