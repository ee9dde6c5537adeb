#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "coverage/archive.hpp"
#include "coverage/picture.hpp"
#include "coverage/repair.hpp"
#include "coverage/state.hpp"
#include "geometry/shapes.hpp"

namespace baize::coverage {

// An ordered pile of chips that knows each one's state, exactly, after every drop and removal.
class Pile {
 public:
  Pile() = default;

  // The pile that dropping these in order would make. It works from the top down, so a buried
  // crowd costs nothing.
  explicit Pile(std::span<const Circle> bottom_first);

  // Drops a chip on top, where it is exposed, and appends the changes to the chips beneath.
  Slot drop(const Circle& circle, std::vector<Transition>& transitions);

  // Works out a removal of distinct chips on the side. Gives nothing if a chip that it uncovers
  // would meet more than `crowd` of the chips that show through the same gaps.
  std::optional<Repair> plan_removal(std::vector<Slot> slots, std::size_t crowd) const;

  // Carries out a plan made on the pile as it stands, and appends the changes to the chips that
  // stay.
  void remove(const Repair& repair, std::vector<Transition>& transitions);

  // Whether a chip dropped here would touch more than `crowd` visible chips.
  bool is_crowded(const Circle& circle, std::size_t crowd) const {
    return picture_.meets_more_than(circle, crowd);
  }

  // Gives up the slots of removed chips. The others keep their order and count from 0 again.
  void compact();

  // Slots in use, those of removed chips included.
  Slot slots() const { return archive_.slots(); }
  const Circle& circle(Slot slot) const { return archive_.circle(slot); }
  State state(Slot slot) const { return states_[slot]; }

  // The visible chips, bottom first.
  std::vector<Slot> visible() const { return picture_.slots(); }

  // The chips, covered or not, that share a point with `probe`, in no order.
  std::vector<Slot> touching(const geometry::Shape& probe) const;

 private:
  void record(std::span<const Transition> transitions);

  Archive archive_;
  Picture picture_;
  std::vector<State> states_;
};

}  // namespace baize::coverage
