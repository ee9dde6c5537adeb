#pragma once

#include <vector>

#include "baize/v1/table.pb.h"
#include "command/picture/frame.hpp"

namespace baize::command {

// A polygon in pixels. It decides only where text goes, so it need not be exact.
class Outline {
 public:
  using Ring = std::vector<Point>;

  explicit Outline(std::vector<Ring> rings);
  Outline(const v1::Polygon& polygon, const Frame& frame);

  const std::vector<Ring>& rings() const { return rings_; }

  // Whether all of the box is in the polygon, and whether any of it is.
  bool holds(const Box& box) const;
  bool overlaps(const Box& box) const;

  // The direction of the edge that is nearest to the point, in degrees clockwise from -90 to 90.
  // In a narrow band, that is the way in which the band runs.
  double slope_near(const Point& point) const;
  // The same polygon, turned clockwise about `pivot`.
  Outline turned(const Point& pivot, double degrees) const;

 private:
  struct Edge {
    Point from;
    Point to;

    bool meets(const Box& box) const;
    double distance_to(const Point& point) const;
  };

  bool holds_middle_of(const Box& box) const;
  bool has_edge_in(const Box& box) const;

  std::vector<Ring> rings_;
  // A repeated point makes no edge, so each of these has a direction.
  std::vector<Edge> edges_;
};

}  // namespace baize::command
