#include "embed/chip_list.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "base/assert.hpp"

namespace baize::embed {
namespace {

using coverage::Slot;
using coverage::State;

constexpr std::uint32_t kEmpty = std::numeric_limits<std::uint32_t>::max();

// A slot has 32 bits, and the plan for a removal needs up to twice as many slots as the pile has.
constexpr std::size_t kMaxSlots = std::numeric_limits<std::int32_t>::max();

}  // namespace

void ChipList::reserve_one() {
  if (index_by_slot_.size() == kMaxSlots) throw std::bad_alloc();
  make_room(chips_, 1);
  make_room(index_by_slot_, 1);
}

void ChipList::add(std::uint64_t id, const geometry::Circle& circle) {
  BAIZE_ASSERT(chips_.empty() || chips_.back().id < id);
  chips_.push_back({id, circle, coverage::kNoSlot, State::kRemoved});
  put_on_top(static_cast<std::uint32_t>(chips_.size() - 1));
}

void ChipList::raise(Slot slot, const geometry::Circle& circle) {
  const std::uint32_t index = index_by_slot_[index_of(slot)];
  set_state(slot, State::kRemoved);
  chips_[index].circle = circle;
  put_on_top(index);
}

void ChipList::put_on_top(std::uint32_t index) {
  chips_[index].slot = end();
  chips_[index].state = State::kExposed;
  index_by_slot_.push_back(index);
  ++size_;
  ++visible_count_;
}

void ChipList::set_state(Slot slot, State state) {
  std::uint32_t& index = index_by_slot_[index_of(slot)];
  BAIZE_ASSERT(index != kEmpty);
  if (is_visible(chips_[index].state)) --visible_count_;
  if (is_visible(state)) ++visible_count_;
  chips_[index].state = state;
  if (state != State::kRemoved) return;
  index = kEmpty;
  --size_;
}

void ChipList::compact() {
  Slot next{};
  for (const std::uint32_t index : index_by_slot_) {
    if (index == kEmpty) continue;
    chips_[index].slot = next;
    ++next;
  }
  std::erase_if(chips_, [](const Chip& chip) { return chip.state == State::kRemoved; });
  index_by_slot_.resize(chips_.size());
  for (std::uint32_t index = 0; index < chips_.size(); ++index)
    index_by_slot_[index_of(chips_[index].slot)] = index;
  try {
    chips_.shrink_to_fit();
    index_by_slot_.shrink_to_fit();
  } catch (const std::bad_alloc&) {
    // The list is whole, and only keeps more memory than it needs.
  }
}

const ChipList::Chip* ChipList::find(std::uint64_t id) const {
  const auto chip = std::partition_point(chips_.begin(), chips_.end(),
                                         [id](const Chip& other) { return other.id < id; });
  const bool is_there = chip != chips_.end() && chip->id == id && chip->state != State::kRemoved;
  return is_there ? &*chip : nullptr;
}

const ChipList::Chip* ChipList::at(Slot slot) const {
  const std::uint32_t index = index_by_slot_[index_of(slot)];
  return index == kEmpty ? nullptr : &chips_[index];
}

}  // namespace baize::embed
