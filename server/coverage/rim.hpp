#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "coverage/state.hpp"
#include "geometry/crossing.hpp"

namespace baize::coverage {

// A visible chip's number within its picture. Number 0 is the felt.
using FaceId = std::uint32_t;
inline constexpr FaceId kFelt = 0;

// A visible chip, as a picture's index holds it.
struct Disc {
  Circle circle;
  Slot slot;
  FaceId face;
};

// The point of a rim that lies furthest towards +x.
constexpr Point anchor(const Circle& circle) { return {circle.x + circle.radius, circle.y}; }

// Shares a new chip's rim out among the visible chips that touch it, from the top down: each takes
// what is still free of the arc that lies in it. The ends of the shares are all the corners that
// the new chip makes.
class Rim {
 public:
  // A point where the new rim crosses a neighbour's and no chip above the lower of the two hides
  // it.
  struct Corner {
    // From the new chip's centre.
    geometry::Approximate offset;
    const Disc* neighbour;
    // On the new rim.
    geometry::Side side;
    // The highest chip beneath the point.
    FaceId under;
  };

  // The new chip may lie anywhere in the order. The results point into `neighbours`.
  void share(const Circle& circle, Slot slot, std::span<const Disc> neighbours);

  std::span<const Corner> corners() const { return corners_; }
  // Some of the rim lies on a lower chip, with nothing above it.
  bool lies_on_chip() const { return lies_on_chip_; }
  // Some of the rim lies on no chip and under none.
  bool lies_on_felt() const { return has_free_arc(); }

 private:
  // An end of a free arc.
  struct Mark {
    // Rises from 0 at the anchor to 4, once round.
    double angle;
    geometry::Approximate offset;
    const Disc* neighbour;
    geometry::Side side;
  };

  bool has_free_arc() const { return anchor_is_free_ || !marks_.empty(); }
  void sort_few(std::span<const Disc> neighbours);
  std::size_t sort_more(std::size_t sorted);
  void give_share(const Disc& taker);
  void close(std::size_t first, std::size_t last, const Disc& taker);
  bool holds_anchor(const Disc& disc) const;
  std::pair<std::size_t, std::size_t> ranks(const Mark& enter, const Mark& leave) const;
  std::size_t rank(const Mark& mark) const;
  bool precedes(const Mark& a, const Mark& b) const;
  bool lies_in(const Mark& mark, const Disc& disc) const;

  Circle circle_;
  Slot slot_ = 0;
  // Slot and index of each neighbour, packed for sorting.
  std::vector<std::uint64_t> order_;
  // By rising angle. Free and taken arcs alternate between them.
  std::vector<Mark> marks_;
  bool anchor_is_free_ = true;
  bool lies_on_chip_ = false;
  std::vector<Corner> corners_;
};

}  // namespace baize::coverage
