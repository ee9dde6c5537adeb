#include "table/chips.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "table/limits.hpp"

namespace baize::table {

Slot Chips::add(std::uint64_t value, std::string_view owner, std::string_view tag) {
  Chip chip{};
  chip.id = ++counters_.last_id & kMaxValue;
  chip.z = ++counters_.last_z & kMaxValue;
  chip.value = value;
  chip.owner = labels_.acquire(owner);
  chip.tag = labels_.acquire(tag);
  holding_of(chip.owner) += {1, value};
  ids_are_ordered_ &= by_id_.empty() || (*this)[by_id_.back()].id < chip.id;
  by_id_.push_back(end());
  chips_.push_back(chip);
  ++size_;
  return by_id_.back();
}

Slot Chips::lift(Slot slot) {
  Chip chip = (*this)[slot];
  BAIZE_ASSERT(!chip.is_removed);
  chip.z = ++counters_.last_z & kMaxValue;
  by_id_[static_cast<std::size_t>(position(chip.id) - by_id_.begin())] = end();
  (*this)[slot].is_removed = 1;
  chips_.push_back(chip);
  return slot_at(chips_.size() - 1);
}

void Chips::remove(Slot slot) {
  Chip& chip = (*this)[slot];
  BAIZE_ASSERT(!chip.is_removed);
  holding_of(chip.owner) -= {1, chip.value};
  labels_.release(chip.owner);
  labels_.release(chip.tag);
  chip.is_removed = 1;
  --size_;
}

Total& Chips::holding_of(Label owner) {
  const auto index = static_cast<std::size_t>(owner);
  if (index >= holdings_.size()) holdings_.resize(index + 1);
  return holdings_[index];
}

Total Chips::holding(std::string_view owner) const {
  const std::optional<Label> label = labels_.find(owner);
  return label ? holding(*label) : Total{};
}

Total Chips::holding(Label owner) const {
  const auto index = static_cast<std::size_t>(owner);
  return index < holdings_.size() ? holdings_[index] : Total{};
}

void Chips::clear() {
  const Counters counters = counters_;
  *this = Chips();
  counters_ = counters;
}

// Compacting costs time in step with all slots, so it waits until a good share of them are free.
bool Chips::wants_compaction() const {
  constexpr std::size_t kMinWaste = 64;
  return chips_.size() - size_ > kMinWaste + size_ / 2;
}

void Chips::compact() {
  std::vector<Chip> kept;
  kept.reserve(size_);
  std::vector<Slot> new_slots(chips_.size(), coverage::kNoSlot);
  for (Slot slot{}; slot < end(); ++slot) {
    if ((*this)[slot].is_removed) continue;
    new_slots[index_of(slot)] = slot_at(kept.size());
    kept.push_back((*this)[slot]);
  }
  chips_ = std::move(kept);
  for (Slot& slot : by_id_) slot = new_slots[index_of(slot)];
  std::erase(by_id_, coverage::kNoSlot);
}

void Chips::restore_id_order() {
  if (std::exchange(ids_are_ordered_, true)) return;
  std::sort(by_id_.begin(), by_id_.end(),
            [this](Slot a, Slot b) { return (*this)[a].id < (*this)[b].id; });
}

bool Chips::is_consistent() const {
  Counters last;
  for (const Slot slot : by_id_) {
    if ((*this)[slot].id <= last.last_id) return false;
    last.last_id = (*this)[slot].id;
  }
  for (const Chip& chip : chips_) {
    if (chip.z <= last.last_z) return false;
    last.last_z = chip.z;
  }
  return last.last_id <= counters_.last_id && last.last_z <= counters_.last_z;
}

std::vector<Slot>::const_iterator Chips::position(std::uint64_t id) const {
  BAIZE_ASSERT(ids_are_ordered_);
  return std::partition_point(by_id_.begin(), by_id_.end(),
                              [&](Slot slot) { return (*this)[slot].id < id; });
}

std::optional<Slot> Chips::find(std::uint64_t id) const {
  const auto found = position(id);
  if (found == by_id_.end() || (*this)[*found].id != id || (*this)[*found].is_removed)
    return std::nullopt;
  return *found;
}

Slot Chips::first_from(std::uint64_t z) const {
  const auto is_lower = [z](const Chip& chip) { return chip.z < z; };
  const auto found = std::partition_point(chips_.begin(), chips_.end(), is_lower);
  return slot_at(static_cast<std::size_t>(found - chips_.begin()));
}

}  // namespace baize::table
