#pragma once

#include <optional>
#include <vector>

#include "baize/v1/table.pb.h"

namespace baize::command {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  static Box around(double x, double y, double width, double height) {
    return {x - width / 2, y - height / 2, width, height};
  }

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  double center_x() const { return left + width / 2; }
  double center_y() const { return top + height / 2; }
  bool overlaps(const Box& other) const {
    return left < other.right() && other.left < right() && top < other.bottom() &&
           other.top < bottom();
  }
};

// Of no boxes, it is the shape of an empty table.
Box union_of(const std::vector<Box>& boxes);
Box bounds_of(const v1::Chip& chip);
// Empty for a kind of shape from a later protocol.
std::optional<Box> bounds_of(const v1::Shape& shape);

// Fits a table into pixels. Drawing in pixels keeps text and lines the same size at any scale, and
// keeps coordinates within the single precision of SVG viewers.
class Frame {
 public:
  // `contents` are in the table's unit.
  explicit Frame(const std::vector<Box>& contents);

  Point to_pixels(const Point& point) const;
  Box to_pixels(const Box& box) const;
  // The felt, in pixels from the picture's corner.
  const Box& felt() const { return felt_; }

 private:
  Box world_;
  Box felt_;
  double scale_ = 1;
};

// The wood around the felt, in pixels.
inline constexpr double kRailWidth = 16;

}  // namespace baize::command
