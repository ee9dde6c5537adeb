#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "coverage/grid.hpp"
#include "coverage/rim.hpp"
#include "coverage/state.hpp"
#include "geometry/crossing.hpp"

namespace baize::coverage {

// A visible point where one rim passes under another. It is a corner of what shows of the lower
// chip, and of the chip under both.
struct Corner {
  geometry::Approximate point;
  FaceId upper;
  FaceId lower;
  FaceId under;
  geometry::Side side;
};

// What shows through the gaps that a removal leaves.
struct Patch {
  // Each is one step wider than a removed chip, so that everything on that chip's rim is well
  // inside it.
  std::vector<Circle> gaps;
  // The chips that show in the gaps. Here a FaceId is an index into this list, plus one.
  std::vector<Disc> discs;
  std::vector<Corner> corners;
};

// A pile as seen from above: its visible chips and their corners. It knows nothing of covered
// chips.
//
// What shows of a chip is bounded by arcs. Its outline either has a corner or is the chip's whole
// rim, anchor included. So a chip is visible exactly when it has a corner or a free anchor.
class Picture {
 public:
  // Puts a chip on top of all others, and appends the changes to them.
  void drop(const Circle& circle, Slot slot, std::vector<Transition>& transitions);

  // Slides a chip beneath all others, if any of it would show, and gives its state.
  State tuck(const Circle& circle, Slot slot);

  // A picture can also map a removal's gaps: drop them first, in the lowest slots, then call this
  // with chips from the top down. It slides the chip in just above the gaps, if it fills any part
  // of one, and says whether it did. The gaps are full when none of them is visible.
  bool fill(const Circle& circle, Slot slot);

  // For each visible chip below `slot`, a rect that holds all that shows of it.
  std::vector<Rect> bounds_below(Slot slot);

  // Takes the patch out of a picture whose lowest slots hold `gaps`. The slots of the patch's chips
  // count from 0 again.
  Patch cut_out(std::vector<Circle> gaps) &&;

  // Removes visible chips and puts the patch in their place. Appends the changes to the others.
  void repair(std::span<const Circle> removed, const Patch& patch,
              std::vector<Transition>& transitions);

  // Gives each chip the slot new_slots[slot], which must keep their order.
  void renumber(std::span<const Slot> new_slots);

  // Whether more than `count` visible chips touch the circle, of those from slot `lowest` up.
  bool meets_more_than(const Circle& circle, std::size_t count, Slot lowest = 0) const;

  std::size_t size() const { return faces_.size() - free_faces_.size() - 1; }

  // Bottom first.
  std::vector<Slot> slots() const;

 private:
  struct Face {
    Circle circle;
    // kNoSlot if the face is not in use.
    Slot slot = kNoSlot;
    std::uint32_t corners = 0;
    bool has_anchor = false;
    bool is_exposed = false;

    bool shows() const { return corners != 0 || has_anchor; }
    State state() const { return is_exposed ? State::kExposed : State::kPartial; }
  };

  std::span<const Disc> find_neighbours(const Circle& circle);
  FaceId slide_in(const Circle& circle, Slot slot, std::span<const Disc> neighbours);
  void add_rim_corners(FaceId face);
  void shade(const Circle& circle, std::span<const Disc> neighbours, Slot slot,
             std::vector<Transition>& transitions);
  bool is_covered_at(Point point, Slot slot) const;
  bool is_overlapped(const Face& face) const;

  FaceId add_face(const Circle& circle, Slot slot);
  FaceId find_face(const Circle& circle) const;
  void erase_face(FaceId face);

  void add_corner(const Corner& corner);
  bool lies_in(const Corner& corner, const Circle& circle, Slot slot) const;
  template <typename Test>
  bool any_corner_in(const Circle& circle, Slot slot, const Test& test) const;
  template <typename Decide>
  void erase_corners_in(const Circle& circle, Slot slot, const Decide& should_erase);

  std::vector<Face> faces_{Face{}};
  std::vector<FaceId> free_faces_;
  Grid<Disc> discs_;
  // A corner is filed at the scale of the smaller of its two chips.
  Grid<Corner> corners_;

  // Kept between calls, so that a drop allocates nothing.
  Rim rim_;
  std::vector<Disc> neighbours_;
  std::vector<std::uint32_t> candidates_;
};

}  // namespace baize::coverage
