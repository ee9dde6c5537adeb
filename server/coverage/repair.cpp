#include "coverage/repair.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <utility>

#include "geometry/contact.hpp"

namespace baize::coverage {
namespace {

// The chips below a given slot that touch some rects, from the top down.
class Descent {
 public:
  Descent(const Archive& archive, const Archive::Cell& heirs, std::span<const Rect> areas,
          Slot below)
      : archive_(archive) {
    boost::unordered_flat_map<const Archive::Cell*, Rect> wanted;
    for (const Rect& area : areas) {
      const auto want = [&](const Archive::Cell& cell) {
        Rect& known = wanted.try_emplace(&cell, area).first->second;
        known = geometry::joined(known, area);
      };
      archive.for_each_near(area, want);
      want(heirs);
    }
    for (const auto& [cell, area] : wanted) {
      const auto end = std::lower_bound(cell->begin(), cell->end(), below);
      if (end != cell->begin()) streams_.push_back({{cell->begin(), end}, area});
    }
    std::make_heap(streams_.begin(), streams_.end(), is_lower);
  }

  std::size_t width() const { return streams_.size(); }

  // kNoSlot at the bottom.
  Slot next() {
    while (!streams_.empty()) {
      std::pop_heap(streams_.begin(), streams_.end(), is_lower);
      Stream& stream = streams_.back();
      const Slot found = wants_top(stream) ? stream.slots.back() : kNoSlot;
      // Skipping a little spares the heap. Skipping far would be wasted if the gaps fill soon.
      std::size_t skipped = 0;
      do {
        stream.slots = stream.slots.first(stream.slots.size() - 1);
      } while (!stream.slots.empty() && ++skipped < kLongestSkip && !wants_top(stream));
      if (stream.slots.empty()) {
        streams_.pop_back();
      } else {
        std::push_heap(streams_.begin(), streams_.end(), is_lower);
      }
      if (found != kNoSlot) return found;
    }
    return kNoSlot;
  }

 private:
  static constexpr std::size_t kLongestSkip = 64;

  struct Stream {
    std::span<const Slot> slots;
    Rect area;
  };

  static bool is_lower(const Stream& a, const Stream& b) { return a.slots.back() < b.slots.back(); }
  bool wants_top(const Stream& stream) const {
    return geometry::touches(stream.area, archive_.circle(stream.slots.back()));
  }

  const Archive& archive_;
  std::vector<Stream> streams_;
};

}  // namespace

std::optional<Repair> plan_repair(const Archive& archive, std::span<const State> states,
                                  std::vector<Slot> removed, std::size_t crowd) {
  std::sort(removed.begin(), removed.end());

  Picture picture;
  std::vector<Circle> gaps;
  std::vector<Transition> among_gaps;
  Slot highest_gap = 0;
  for (const Slot slot : removed) {
    if (!is_visible(states[slot])) continue;
    Circle gap = archive.circle(slot);
    ++gap.radius;
    picture.drop(gap, static_cast<Slot>(gaps.size()), among_gaps);
    gaps.push_back(gap);
    highest_gap = slot;
  }
  if (gaps.empty()) return Repair{std::move(removed), {}};

  const auto first_chip = static_cast<Slot>(gaps.size());
  const Archive::Cell heirs = archive.heirs(removed);
  std::size_t laid = 0;
  const auto has_gap = [&] { return picture.size() > laid; };
  // Each round narrows the search to what is left of the gaps, and lasts long enough to pay for
  // that.
  for (Slot slot = archive.slots(); slot != kNoSlot && has_gap();) {
    Descent descent(archive, heirs, picture.bounds_below(first_chip), slot);
    for (std::size_t tries = descent.width() + picture.size(); tries != 0 && has_gap(); --tries) {
      slot = descent.next();
      if (slot == kNoSlot) break;
      const bool was_covered = states[slot] == State::kCovered;
      if (was_covered && slot > highest_gap) continue;
      if (std::binary_search(removed.begin(), removed.end(), slot)) continue;
      const Circle& circle = archive.circle(slot);
      if (!picture.fill(circle, first_chip + slot)) continue;
      ++laid;
      if (was_covered && picture.meets_more_than(circle, crowd, first_chip + slot + 1)) {
        return std::nullopt;
      }
    }
  }
  return Repair{std::move(removed), std::move(picture).cut_out(std::move(gaps))};
}

}  // namespace baize::coverage
