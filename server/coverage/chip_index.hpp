#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "coverage/grid.hpp"
#include "coverage/state.hpp"

namespace baize::coverage {

// A spatial index of every chip in a pile, covered or not.
//
// Chips with identical circles form a stack, even if other chips lie between them. The grid holds
// only the top of each stack, and the rest hang from it in a linked list. Only the top can show, so
// a removal looks at a stack once however tall it is.
//
// Only removals and probes search the index, and many piles are cleared without either. So new
// chips are filed in batches, or when a search needs them. One thread at a time may therefore use
// the index, even through its const members.
class ChipIndex {
 public:
  // The tops of the stacks in one cell of the grid, sorted by slot.
  using Cell = Grid<Slot>::Cell;

  ChipIndex();

  // Adds a chip above all others, and gives its slot.
  Slot add(const Circle& circle);

  // Removes chips, whose slots must be sorted. The slots are not reused.
  void remove(std::span<const Slot> removed);

  // Gives, in order, the chips that would become tops of stacks if the sorted `removed` went.
  Cell new_tops(std::span<const Slot> removed) const;

  // One past the top slot.
  Slot end() const { return slot_at(circles_->size()); }
  const Circle& circle(Slot slot) const { return (*circles_)[index_of(slot)]; }

  // Gives the next chip down in the same stack, or kNoSlot.
  Slot next_in_stack(Slot slot) const;

  // Calls test(cell) on every cell that may hold a chip which touches the area, until it gives
  // true. The result tells whether it did.
  template <typename Test>
  bool any_near(const Rect& area, const Test& test) const {
    file_new_chips();
    return grid_.any_near(area, test);
  }

 private:
  // Hashes and compares slots by their circles, so that the set holds only four bytes a stack.
  struct SameCircle {
    std::size_t operator()(Slot slot) const;
    bool operator()(Slot a, Slot b) const {
      return (*circles)[index_of(a)] == (*circles)[index_of(b)];
    }

    const std::vector<Circle>* circles;
  };

  void file_new_chips() const;
  void file(Slot slot) const;
  bool is_removed(Slot slot) const { return circle(slot).radius == 0; }
  bool is_top(Slot slot) const;
  Slot new_top(Slot top, std::span<const Slot> removed) const;

  // The circles by slot, where a removed chip has radius 0. The vector is on the heap, so that the
  // pointer in SameCircle survives a move of the index.
  std::unique_ptr<std::vector<Circle>> circles_;
  // For each slot that has been filed, the chip that was the top of its stack before it. That chip
  // may since have been removed.
  mutable std::vector<Slot> stack_links_;
  mutable boost::unordered_flat_set<Slot, SameCircle, SameCircle> tops_;
  mutable Grid<Slot> grid_;
};

}  // namespace baize::coverage
