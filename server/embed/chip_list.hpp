#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "coverage/state.hpp"

namespace baize::embed {

// Makes sure that this many items can be appended without allocating.
template <typename Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (items.capacity() - items.size() < count) items.reserve(2 * items.size() + count);
}

// Every chip of a pile, by its id and by its slot. Only `reserve_one` can fail for lack of memory.
class ChipList {
 public:
  struct Chip {
    std::uint64_t id;
    geometry::Circle circle;
    coverage::Slot slot;
    coverage::State state;
  };

  // This must come before each call of `add` or `raise`.
  void reserve_one();
  // Puts a new chip in the next slot, where it is exposed. Its id must be above all earlier ones.
  void add(std::uint64_t id, const geometry::Circle& circle);
  // Takes a chip out of its slot and puts it in the next one, where it is exposed.
  void raise(coverage::Slot slot, const geometry::Circle& circle);
  // The state kRemoved empties the slot.
  void set_state(coverage::Slot slot, coverage::State state);
  // Gives up the empty slots. The chips keep their order, and their slots count from 0 again.
  void compact();

  // These two give null if there is no such chip.
  const Chip* find(std::uint64_t id) const;
  const Chip* at(coverage::Slot slot) const;

  // One past the top slot.
  coverage::Slot end() const { return coverage::slot_at(index_by_slot_.size()); }
  std::size_t size() const { return size_; }
  std::size_t visible_count() const { return visible_count_; }
  std::size_t empty_slots() const { return index_by_slot_.size() - size_; }

 private:
  void put_on_top(std::uint32_t index);

  // These are sorted by id. A removed chip stays until the list is compacted.
  std::vector<Chip> chips_;
  // For each slot, an index into `chips_`, or kEmpty.
  std::vector<std::uint32_t> index_by_slot_;
  std::size_t size_ = 0;
  std::size_t visible_count_ = 0;
};

}  // namespace baize::embed
