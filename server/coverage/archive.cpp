#include "coverage/archive.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>

namespace baize::coverage {

std::size_t Archive::SameCircle::operator()(Slot slot) const {
  const Circle& circle = (*circles)[slot];
  std::size_t hash = std::size_t{static_cast<std::uint32_t>(circle.x)} << 32U |
                     static_cast<std::uint32_t>(circle.y);
  boost::hash_combine(hash, std::size_t{static_cast<std::uint32_t>(circle.radius)} << 16U);
  return hash;
}

Archive::Archive()
    : circles_(std::make_unique<std::vector<Circle>>()),
      tops_(0, SameCircle{circles_.get()}, SameCircle{circles_.get()}) {}

Slot Archive::add(const Circle& circle) {
  const Slot slot = slots();
  circles_->push_back(circle);
  Cell& cell = grid_.open(circle, circle.radius);
  const auto [top, is_new] = tops_.insert(slot);
  twins_.push_back(is_new ? kNoSlot : *top);
  if (!is_new) {
    cell.erase(std::lower_bound(cell.begin(), cell.end(), *top));
    tops_.erase(top);
    tops_.insert(slot);
  }
  cell.push_back(slot);
  return slot;
}

Slot Archive::twin_below(Slot slot) const {
  do {
    slot = twins_[slot];
  } while (slot != kNoSlot && circle(slot).radius == 0);
  return slot;
}

Slot Archive::heir(Slot top, std::span<const Slot> removed) const {
  do {
    top = twin_below(top);
  } while (top != kNoSlot && std::binary_search(removed.begin(), removed.end(), top));
  return top;
}

Archive::Cell Archive::heirs(std::span<const Slot> removed) const {
  Cell found;
  for (const Slot slot : removed) {
    if (twins_[slot] == kNoSlot || !is_top(slot)) continue;
    if (const Slot next = heir(slot, removed); next != kNoSlot) found.push_back(next);
  }
  std::sort(found.begin(), found.end());
  return found;
}

void Archive::remove(std::span<const Slot> removed) {
  // Each cell is rewritten once, however many of its chips go.
  struct Loss {
    Circle place;
    Slot lowest;
    Cell heirs;
  };
  boost::unordered_flat_map<std::pair<int, std::uint64_t>, Loss> losses;
  for (const Slot slot : removed) {
    if (is_top(slot)) {
      const Circle& place = circle(slot);
      Loss& loss =
          losses.try_emplace(Grid<Slot>::cell_name(place), Loss{place, slot, {}}).first->second;
      tops_.erase(slot);
      if (const Slot next = heir(slot, removed); next != kNoSlot) {
        tops_.insert(next);
        loss.heirs.push_back(next);
      }
    }
    (*circles_)[slot].radius = 0;
  }

  for (auto& entry : losses) {
    Loss& loss = entry.second;
    grid_.edit(loss.place, [&](Cell& cell) {
      const auto first = std::lower_bound(cell.begin(), cell.end(), loss.lowest);
      const auto is_gone = [this](Slot slot) { return circle(slot).radius == 0; };
      cell.erase(std::remove_if(first, cell.end(), is_gone), cell.end());
      if (loss.heirs.empty()) return;
      std::sort(loss.heirs.begin(), loss.heirs.end());
      const auto middle = cell.insert(cell.end(), loss.heirs.begin(), loss.heirs.end());
      std::inplace_merge(std::lower_bound(cell.begin(), middle, *middle), middle, cell.end());
    });
  }
}

}  // namespace baize::coverage
