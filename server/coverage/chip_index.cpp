#include "coverage/chip_index.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>

#include "base/assert.hpp"

namespace baize::coverage {

std::size_t ChipIndex::SameCircle::operator()(Slot slot) const {
  const Circle& circle = (*circles)[index_of(slot)];
  std::size_t hash = boost::hash_value(std::uint64_t{static_cast<std::uint32_t>(circle.x)} << 32U |
                                       static_cast<std::uint32_t>(circle.y));
  boost::hash_combine(hash, std::uint64_t{static_cast<std::uint32_t>(circle.radius)} << 16U);
  return hash;
}

ChipIndex::ChipIndex()
    : circles_(std::make_unique<std::vector<Circle>>()),
      tops_(0, SameCircle{circles_.get()}, SameCircle{circles_.get()}) {}

Slot ChipIndex::add(const Circle& circle) {
  BAIZE_ASSERT(geometry::is_valid_chip(circle));
  const Slot slot = end();
  BAIZE_ASSERT(slot != kNoSlot);
  circles_->push_back(circle);
  // A search pays for the chips that are waiting, so there are never many of them.
  constexpr std::size_t kBatchChips = 1'024;
  if (circles_->size() - stack_links_.size() >= kBatchChips) file_new_chips();
  return slot;
}

void ChipIndex::file_new_chips() const {
  while (stack_links_.size() < circles_->size()) file(slot_at(stack_links_.size()));
}

void ChipIndex::file(Slot slot) const {
  const Circle& circle = this->circle(slot);
  Cell& cell = grid_.cell_for_insert(circle, circle.radius);
  const auto [top, is_new] = tops_.insert(slot);
  stack_links_.push_back(is_new ? kNoSlot : *top);
  if (!is_new) {
    // The new chip takes the place of the old top of its stack, in the cell and in the set.
    cell.erase(std::lower_bound(cell.begin(), cell.end(), *top));
    tops_.erase(top);
    tops_.insert(slot);
  }
  cell.push_back(slot);
}

Slot ChipIndex::next_in_stack(Slot slot) const {
  file_new_chips();
  do {
    slot = stack_links_[index_of(slot)];
  } while (slot != kNoSlot && is_removed(slot));
  return slot;
}

bool ChipIndex::is_top(Slot slot) const {
  const auto top = tops_.find(slot);
  BAIZE_ASSERT(top != tops_.end());
  return *top == slot;
}

// Gives the highest chip under `top` in its stack that is not in `removed`, or kNoSlot.
Slot ChipIndex::new_top(Slot top, std::span<const Slot> removed) const {
  do {
    top = next_in_stack(top);
  } while (top != kNoSlot && std::binary_search(removed.begin(), removed.end(), top));
  return top;
}

ChipIndex::Cell ChipIndex::new_tops(std::span<const Slot> removed) const {
  file_new_chips();
  Cell found;
  for (const Slot slot : removed) {
    if (stack_links_[index_of(slot)] == kNoSlot || !is_top(slot)) continue;
    if (const Slot next = new_top(slot, removed); next != kNoSlot) found.push_back(next);
  }
  std::sort(found.begin(), found.end());
  return found;
}

void ChipIndex::remove(std::span<const Slot> removed) {
  BAIZE_ASSERT(std::adjacent_find(removed.begin(), removed.end(), std::greater_equal<>()) ==
               removed.end());
  file_new_chips();

  // The changes are gathered first, so that each cell is rewritten once however many chips leave
  // it.
  struct CellEdit {
    // Any circle that belongs in the cell.
    Circle place;
    // The lowest slot that leaves the cell. The entries before it stay as they are.
    Slot lowest;
    Cell new_tops;
  };
  boost::unordered_flat_map<Grid<Slot>::CellId, CellEdit> edits;
  for (const Slot slot : removed) {
    if (is_top(slot)) {
      const Circle& place = circle(slot);
      CellEdit& edit =
          edits.try_emplace(Grid<Slot>::cell_id(place), CellEdit{place, slot, {}}).first->second;
      tops_.erase(slot);
      if (const Slot next = new_top(slot, removed); next != kNoSlot) {
        tops_.insert(next);
        edit.new_tops.push_back(next);
      }
    }
    (*circles_)[index_of(slot)].radius = 0;
  }

  for (auto& entry : edits) {
    CellEdit& edit = entry.second;
    grid_.edit(edit.place, [&](Cell& cell) {
      const auto first = std::lower_bound(cell.begin(), cell.end(), edit.lowest);
      const auto is_gone = [this](Slot slot) { return is_removed(slot); };
      cell.erase(std::remove_if(first, cell.end(), is_gone), cell.end());
      if (edit.new_tops.empty()) return;
      std::sort(edit.new_tops.begin(), edit.new_tops.end());
      const auto middle = cell.insert(cell.end(), edit.new_tops.begin(), edit.new_tops.end());
      std::inplace_merge(std::lower_bound(cell.begin(), middle, *middle), middle, cell.end());
    });
  }
}

}  // namespace baize::coverage
