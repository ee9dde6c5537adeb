#include "coverage/pile.hpp"

#include <utility>

#include "geometry/contact.hpp"

namespace baize::coverage {

Pile::Pile(std::span<const Circle> bottom_first) : states_(bottom_first.size(), State::kRemoved) {
  for (const Circle& circle : bottom_first) archive_.add(circle);
  for (Slot slot = slots(); slot-- != 0;) {
    if (states_[slot] != State::kCovered) states_[slot] = picture_.tuck(circle(slot), slot);
    if (const Slot twin = archive_.twin_below(slot); twin != kNoSlot)
      states_[twin] = State::kCovered;
  }
}

Slot Pile::drop(const Circle& circle, std::vector<Transition>& transitions) {
  const Slot slot = slots();
  const std::size_t first = transitions.size();
  picture_.drop(circle, slot, transitions);
  record(std::span(transitions).subspan(first));
  states_.push_back(State::kExposed);
  return archive_.add(circle);
}

std::optional<Repair> Pile::plan_removal(std::vector<Slot> slots, std::size_t crowd) const {
  return plan_repair(archive_, states_, std::move(slots), crowd);
}

void Pile::remove(const Repair& repair, std::vector<Transition>& transitions) {
  std::vector<Circle> lifted;
  for (const Slot slot : repair.removed) {
    if (is_visible(std::exchange(states_[slot], State::kRemoved))) lifted.push_back(circle(slot));
  }
  const std::size_t first = transitions.size();
  picture_.repair(lifted, repair.patch, transitions);
  record(std::span(transitions).subspan(first));
  archive_.remove(repair.removed);
}

void Pile::record(std::span<const Transition> transitions) {
  for (const Transition& transition : transitions) states_[transition.slot] = transition.to;
}

void Pile::compact() {
  Archive archive;
  std::vector<State> states;
  std::vector<Slot> new_slots(slots(), kNoSlot);
  for (Slot slot = 0; slot < slots(); ++slot) {
    if (states_[slot] == State::kRemoved) continue;
    new_slots[slot] = archive.add(circle(slot));
    states.push_back(states_[slot]);
  }
  picture_.renumber(new_slots);
  archive_ = std::move(archive);
  states_ = std::move(states);
}

std::vector<Slot> Pile::touching(const geometry::Shape& probe) const {
  std::vector<Slot> found;
  archive_.for_each_near(geometry::bounds(probe), [&](const Archive::Cell& cell) {
    for (const Slot top : cell) {
      if (geometry::contact(probe, circle(top)) == geometry::Contact::kNone) continue;
      for (Slot slot = top; slot != kNoSlot; slot = archive_.twin_below(slot))
        found.push_back(slot);
    }
  });
  return found;
}

}  // namespace baize::coverage
