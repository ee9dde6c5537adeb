#include "command/picture/frame.hpp"

#include <algorithm>
#include <cmath>

namespace baize::command {
namespace {

// In pixels. The margin has room for a label beside a zone at the edge.
constexpr double kMaxWidth = 1100;
constexpr double kMaxHeight = 860;
constexpr double kMinWidth = 640;
constexpr double kMinHeight = 120;
constexpr double kMargin = 48;

// The protocol's step, which gives a size to a table that holds only a point.
constexpr double kMinExtent = 0.0001;

Box circle_bounds(double x, double y, double radius) {
  return Box::around(x, y, 2 * radius, 2 * radius);
}

}  // namespace

Box union_of(const std::vector<Box>& boxes) {
  if (boxes.empty()) return {0, 0, 3, 1};
  Box all = boxes.front();
  double right = all.right();
  double bottom = all.bottom();
  for (const Box& box : boxes) {
    all.left = std::min(all.left, box.left);
    all.top = std::min(all.top, box.top);
    right = std::max(right, box.right());
    bottom = std::max(bottom, box.bottom());
  }
  return {all.left, all.top, right - all.left, bottom - all.top};
}

Box bounds_of(const v1::Chip& chip) { return circle_bounds(chip.x(), chip.y(), chip.radius()); }

std::optional<Box> bounds_of(const v1::Shape& shape) {
  if (shape.has_circle()) {
    return circle_bounds(shape.circle().x(), shape.circle().y(), shape.circle().radius());
  }
  if (shape.has_polygon()) {
    std::vector<Box> corners;
    for (const v1::Ring& ring : shape.polygon().rings()) {
      for (const v1::Point& point : ring.points()) corners.push_back({point.x(), point.y(), 0, 0});
    }
    return union_of(corners);
  }
  if (!shape.has_rect()) return std::nullopt;
  return Box{shape.rect().x(), shape.rect().y(), shape.rect().width(), shape.rect().height()};
}

Frame::Frame(const std::vector<Box>& contents)
    : world_(union_of(contents)),
      scale_(std::min(kMaxWidth / std::max(world_.width, kMinExtent),
                      kMaxHeight / std::max(world_.height, kMinExtent))) {
  felt_ = {kRailWidth, kRailWidth,
           std::round(std::max(world_.width * scale_, kMinWidth)) + 2 * kMargin,
           std::round(std::max(world_.height * scale_, kMinHeight)) + 2 * kMargin};
}

Point Frame::to_pixels(const Point& point) const {
  return {felt_.center_x() + (point.x - world_.center_x()) * scale_,
          felt_.center_y() + (point.y - world_.center_y()) * scale_};
}

Box Frame::to_pixels(const Box& box) const {
  const Point corner = to_pixels(Point{box.left, box.top});
  return {corner.x, corner.y, box.width * scale_, box.height * scale_};
}

}  // namespace baize::command
