#include "embed/game_pile.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <new>
#include <utility>

#include "base/assert.hpp"
#include "embed/error.hpp"

namespace baize::embed {
namespace {

using coverage::Slot;
using coverage::State;
using coverage::Transition;

static_assert(static_cast<int>(State::kExposed) == BAIZE_STATE_EXPOSED &&
              static_cast<int>(State::kPartial) == BAIZE_STATE_PARTIAL &&
              static_cast<int>(State::kCovered) == BAIZE_STATE_COVERED);

// The memory of fewer chips than this is not worth the time that it takes to free it.
constexpr std::size_t kFewChips = 256;

}  // namespace

std::uint64_t GamePile::drop(const geometry::Circle& circle) {
  build_engine();
  chips_.reserve_one();
  run_engine([&] { engine_->drop(circle, transitions_); });
  chips_.add(++last_id_, circle);
  record_transitions(last_id_);
  release_memory();
  return last_id_;
}

void GamePile::move(std::uint64_t id, geometry::Point to) {
  const geometry::Circle circle{to.x, to.y, chip(id).circle.radius};
  build_engine();
  chips_.reserve_one();
  const ChipList::Chip before = chip(id);
  run_engine([&] {
    remove_from_engine({before.slot});
    const Slot top = engine_->drop(circle, transitions_);
    transitions_.push_back({top, before.state, State::kExposed});
    merge_transitions();
  });
  chips_.raise(before.slot, circle);
  record_transitions(id);
  release_memory();
}

void GamePile::remove(std::span<const std::uint64_t> ids) {
  if (slots_of(ids).size() == chips_.size()) return clear();
  build_engine();
  const std::vector<Slot> slots = slots_of(ids);
  run_engine([&] { remove_from_engine(slots); });
  for (const Slot slot : slots) chips_.set_state(slot, State::kRemoved);
  record_transitions(0);
  release_memory();
}

void GamePile::clear() {
  GamePile empty;
  empty.last_id_ = last_id_;
  empty.forgets_ = forgets_;
  *this = std::move(empty);
}

void GamePile::forget_covered(bool forgets) {
  if (forgets && !forgets_) {
    make_room(forgotten_, chips_.size() - chips_.visible_count());
    for (Slot slot{}; slot < chips_.end(); ++slot) {
      const ChipList::Chip* chip = chips_.at(slot);
      if (chip == nullptr || chip->state != State::kCovered) continue;
      chips_.set_state(slot, State::kRemoved);
      forgotten_.push_back(slot);
    }
  }
  forgets_ = forgets;
  changes_.clear();
  release_memory();
}

const ChipList::Chip& GamePile::chip(std::uint64_t id) const {
  const ChipList::Chip* found = chips_.find(id);
  require(found != nullptr, BAIZE_ERROR_UNKNOWN_ID);
  return *found;
}

void GamePile::list_visible(std::span<std::uint64_t> ids) const {
  try {
    if (engine_) {
      const std::vector<Slot> slots = engine_->visible();
      for (std::size_t index = 0; index < ids.size(); ++index)
        ids[index] = chips_.at(slots[index])->id;
      return;
    }
  } catch (const std::bad_alloc&) {
    // The scan below is slower on a deep pile, but lets a game that has no memory draw its chips.
  }
  auto next = ids.begin();
  for (Slot slot{}; next != ids.end(); ++slot) {
    const ChipList::Chip* chip = chips_.at(slot);
    if (chip != nullptr && is_visible(chip->state)) *next++ = chip->id;
  }
}

std::vector<std::uint64_t> GamePile::hit(const geometry::Shape& shape) {
  build_engine();
  std::vector<Slot> slots;
  run_engine([&] {
    WorkMeter no_cap;
    slots = *engine_->touching(shape, no_cap);
  });
  std::sort(slots.begin(), slots.end(), std::greater<>());
  std::vector<std::uint64_t> ids;
  for (const Slot slot : slots) {
    if (const ChipList::Chip* chip = chips_.at(slot)) ids.push_back(chip->id);
  }
  return ids;
}

// The ids must be known and distinct.
std::vector<Slot> GamePile::slots_of(std::span<const std::uint64_t> ids) const {
  std::vector<Slot> slots;
  for (const std::uint64_t id : ids) slots.push_back(chip(id).slot);
  std::sort(slots.begin(), slots.end());
  require(std::adjacent_find(slots.begin(), slots.end()) == slots.end(), BAIZE_ERROR_REPEATED_ID);
  return slots;
}

// Does nothing if there is an engine. Otherwise this renumbers the slots.
void GamePile::build_engine() {
  if (engine_) return;
  chips_.compact();
  forgotten_.clear();
  std::vector<geometry::Circle> circles;
  circles.reserve(chips_.size());
  for (Slot slot{}; slot < chips_.end(); ++slot) circles.push_back(chips_.at(slot)->circle);
  engine_.emplace(circles);
  peak_visible_ = chips_.visible_count();
}

// Runs work that uses the engine, and makes room to record the transitions that it leaves.
template <typename Work>
void GamePile::run_engine(const Work& work) {
  try {
    transitions_.clear();
    work();
    if (forgets_) make_room(forgotten_, transitions_.size());
    changes_.reserve(transitions_.size());
  } catch (const std::bad_alloc&) {
    engine_.reset();
    throw;
  }
}

// The forgotten chips go too, so that none of them can come back into view.
void GamePile::remove_from_engine(std::vector<Slot> slots) {
  slots.insert(slots.end(), forgotten_.begin(), forgotten_.end());
  forgotten_.clear();
  WorkMeter no_cap;
  constexpr std::size_t kAnyCrowd = std::numeric_limits<std::size_t>::max();
  engine_->remove(*engine_->plan_removal(std::move(slots), kAnyCrowd, no_cap), transitions_);
}

// A move can change a chip when it lifts and again when it drops. This leaves one transition for
// each chip, from its first state to its last, and none if those are the same.
void GamePile::merge_transitions() {
  std::stable_sort(transitions_.begin(), transitions_.end(),
                   [](const Transition& a, const Transition& b) { return a.slot < b.slot; });
  for (std::size_t index = 1; index < transitions_.size(); ++index) {
    Transition& earlier = transitions_[index - 1];
    if (earlier.slot != transitions_[index].slot) continue;
    transitions_[index].from = earlier.from;
    earlier.to = earlier.from;
  }
  std::erase_if(transitions_, [](const Transition& each) { return each.from == each.to; });
}

// Only the chip that has just landed can have buried any.
void GamePile::record_transitions(std::uint64_t landed_id) {
  changes_.clear();
  for (const auto& [slot, from, to] : transitions_) {
    const bool is_buried = to == State::kCovered;
    changes_.push_back({chips_.at(slot)->id, is_buried ? landed_id : 0,
                        static_cast<std::int32_t>(to), static_cast<std::int32_t>(from)});
    const bool is_forgotten = is_buried && forgets_;
    chips_.set_state(slot, is_forgotten ? State::kRemoved : to);
    if (is_forgotten) forgotten_.push_back(slot);
  }
  peak_visible_ = std::max(peak_visible_, chips_.visible_count());
}

// Once half the slots are empty they are given up, so each edit pays a constant share of that.
void GamePile::release_memory() {
  if (chips_.empty_slots() < std::max(chips_.size(), kFewChips)) return;
  try {
    // The engine's map of the visible chips never shrinks, so one that is far too large is built
    // anew.
    if (!engine_ || peak_visible_ > 4 * chips_.size() + kFewChips) {
      engine_.reset();
      transitions_ = std::vector<Transition>();
      changes_.shrink_to_fit();
    } else {
      run_engine([&] {
        remove_from_engine({});
        engine_->compact();
      });
    }
  } catch (const std::bad_alloc&) {
    // The edit has been made, and the engine will be built again.
  }
  chips_.compact();
  forgotten_ = std::vector<Slot>();
  BAIZE_ASSERT(!engine_ || engine_->end() == chips_.end());
}

}  // namespace baize::embed
