#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "coverage/grid.hpp"
#include "coverage/state.hpp"

namespace baize::coverage {

// Every chip of a pile, covered or not, by place. A stack of identical circles has one entry, for
// its top, so a repair looks at it once however tall it is.
class Archive {
 public:
  // The tops of stacks, bottom first.
  using Cell = Grid<Slot>::Cell;

  Archive();

  Slot add(const Circle& circle);

  // `removed` is sorted.
  void remove(std::span<const Slot> removed);

  // The chips that would become tops of their stacks if `removed`, which is sorted, went.
  Cell heirs(std::span<const Slot> removed) const;

  Slot slots() const { return static_cast<Slot>(circles_->size()); }
  const Circle& circle(Slot slot) const { return (*circles_)[slot]; }

  // The next chip down in the same stack, or kNoSlot.
  Slot twin_below(Slot slot) const;

  template <typename Visit>
  void for_each_near(const Rect& area, const Visit& visit) const {
    grid_.for_each_near(area, visit);
  }

 private:
  // Hashes and compares slots by their circles, so that the set holds four bytes a stack.
  struct SameCircle {
    std::size_t operator()(Slot slot) const;
    bool operator()(Slot a, Slot b) const { return (*circles)[a] == (*circles)[b]; }

    const std::vector<Circle>* circles;
  };

  bool is_top(Slot slot) const { return *tops_.find(slot) == slot; }
  Slot heir(Slot top, std::span<const Slot> removed) const;

  // On the heap, so that SameCircle survives a move. A removed chip has radius 0.
  std::unique_ptr<std::vector<Circle>> circles_;
  // May lead through removed chips.
  std::vector<Slot> twins_;
  boost::unordered_flat_set<Slot, SameCircle, SameCircle> tops_;
  Grid<Slot> grid_;
};

}  // namespace baize::coverage
