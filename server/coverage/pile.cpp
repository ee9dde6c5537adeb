#include "coverage/pile.hpp"

#include <utility>

#include "base/assert.hpp"
#include "geometry/contact.hpp"

namespace baize::coverage {

Pile::Pile(std::span<const Circle> bottom_first) : states_(bottom_first.size(), State::kRemoved) {
  for (const Circle& circle : bottom_first) index_.add(circle);
  for (std::size_t index = states_.size(); index-- != 0;) {
    const Slot slot = slot_at(index);
    State& state = states_[index];
    if (state != State::kCovered) state = map_.insert_at_bottom(index_.circle(slot), slot);
    // A chip covers the identical one beneath it, which therefore needs no search.
    if (const Slot below = index_.next_in_stack(slot); below != kNoSlot) {
      states_[index_of(below)] = State::kCovered;
    }
  }
}

Slot Pile::drop(const Circle& circle, std::vector<Transition>& transitions) {
  // The argument may refer to a circle in the index, which adding a chip can move.
  const Circle chip = circle;
  const Slot slot = index_.add(chip);
  const std::size_t first = transitions.size();
  map_.drop(chip, slot, transitions);
  record(std::span(transitions).subspan(first));
  states_.push_back(State::kExposed);
  ++revision_;
  return slot;
}

std::optional<Repair> Pile::plan_removal(std::vector<Slot> slots, std::size_t crowd,
                                         WorkMeter& work) const {
  std::optional<Repair> repair = plan_repair(index_, states_, std::move(slots), crowd, work);
  if (repair) repair->pile_revision = revision_;
  return repair;
}

void Pile::remove(const Repair& repair, std::vector<Transition>& transitions) {
  BAIZE_ASSERT(repair.pile_revision == revision_);
  std::vector<Circle> visible_removed;
  for (const Slot slot : repair.removed) {
    if (is_visible(state(slot))) visible_removed.push_back(circle(slot));
    states_[index_of(slot)] = State::kRemoved;
  }
  const std::size_t first = transitions.size();
  map_.apply_patch(visible_removed, repair.patch, transitions);
  record(std::span(transitions).subspan(first));
  index_.remove(repair.removed);
  ++revision_;
}

void Pile::record(std::span<const Transition> transitions) {
  for (const Transition& transition : transitions) {
    State& state = states_[index_of(transition.slot)];
    BAIZE_ASSERT(state == transition.from);
    state = transition.to;
  }
}

void Pile::compact() {
  ChipIndex index;
  std::vector<State> states;
  std::vector<Slot> new_slots(states_.size(), kNoSlot);
  for (Slot slot{}; slot < end(); ++slot) {
    if (state(slot) == State::kRemoved) continue;
    new_slots[index_of(slot)] = index.add(circle(slot));
    states.push_back(state(slot));
  }
  map_.renumber(new_slots);
  index_ = std::move(index);
  states_ = std::move(states);
  ++revision_;
}

std::vector<Slot> Pile::visible() const {
  // Sorting the map's chips is quicker than scanning all states only if they are few.
  if (map_.size() < states_.size() / 32) return map_.slots();
  std::vector<Slot> found;
  found.reserve(map_.size());
  for (Slot slot{}; slot < end(); ++slot) {
    if (is_visible(states_[index_of(slot)])) found.push_back(slot);
  }
  return found;
}

std::optional<std::vector<Slot>> Pile::touching(const geometry::Shape& probe,
                                                WorkMeter& work) const {
  // The chips of a cell lie far apart in memory, so each costs as much as this many scans.
  constexpr std::size_t kScansPerChip = 8;
  std::vector<Slot> found;
  const auto add_cell = [&](const ChipIndex::Cell& cell) {
    work.scan(kScansPerCell + kScansPerChip * cell.size());
    for (auto top = cell.begin(); top != cell.end() && !work.is_over(); ++top) {
      if (geometry::contact(probe, index_.circle(*top), work) == geometry::Contact::kNone) continue;
      for (Slot slot = *top; slot != kNoSlot && !work.is_over();
           slot = index_.next_in_stack(slot)) {
        found.push_back(slot);
        work.scan(kScansPerChip);
      }
    }
    return work.is_over();
  };
  if (index_.any_near(geometry::bounds(probe), add_cell)) return std::nullopt;
  return found;
}

}  // namespace baize::coverage
