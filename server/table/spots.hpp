#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <optional>

#include "base/work_meter.hpp"
#include "geometry/shapes.hpp"
#include "table/context.hpp"

namespace baize::table {

// Draws evenly from the spots at which a chip lies wholly inside a shape.
//
// It keeps equal cells that together cover all those spots. A draw takes a random point of a random
// cell, and misses unless the chip fits there, so every spot is as likely as any other. In a thin
// shape most draws miss at first. Once the misses have cost as much as it takes to halve every
// cell, the cells are halved, and the halves that hold no spot are dropped.
class Spots {
 public:
  // Only spots within `area` count. The shape must outlive this.
  Spots(const geometry::Shape& shape, geometry::Length radius, const geometry::Rect& area);

  // Tells whether it has become certain that there is no spot.
  bool empty() const { return corners_.empty(); }
  void clear() { corners_.clear(); }

  // Makes one draw, and gives nothing if it misses. There must be cells left.
  std::optional<geometry::Circle> draw(Random& random, WorkMeter& work);

 private:
  void halve_cells(WorkMeter& work);
  bool may_hold_spot(geometry::Point corner, WorkMeter& work) const;

  const geometry::Shape& shape_;
  const geometry::Length radius_;
  const geometry::Rect area_;
  // These are the cells' least corners. A cell may reach past the area.
  boost::container::small_vector<geometry::Point, 1> corners_;
  // These count the points of the lattice along the sides of a cell.
  std::int64_t columns_;
  std::int64_t rows_;
  // This counts the misses since the cells were last halved.
  std::size_t misses_ = 0;
};

}  // namespace baize::table
