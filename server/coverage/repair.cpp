#include "coverage/repair.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "geometry/contact.hpp"

namespace baize::coverage {
namespace {

// Even a drop that meets no chip costs as much as meeting this many.
constexpr std::size_t kMinMetByDrop = 4;

// Lists, from the top down, the tops of stacks that lie below a given slot and may touch any of
// some areas. Each cell of the index is already sorted, so this is a k-way merge of the cells near
// the areas, with a heap. It is lazy, because the caller usually needs only the first few chips.
class TopDownScan {
 public:
  // `new_tops` are sorted chips that are not yet in any cell. They are merged as one more cell. If
  // `work` passes its cap, the scan is incomplete.
  TopDownScan(const ChipIndex& index, const ChipIndex::Cell& new_tops, std::span<const Rect> areas,
              Slot below, WorkMeter& work)
      : index_(index), work_(work) {
    boost::unordered_flat_map<const ChipIndex::Cell*, Rect> area_by_cell;
    for (const Rect& area : areas) {
      const auto add_cell = [&](const ChipIndex::Cell& cell) {
        Rect& known = area_by_cell.try_emplace(&cell, area).first->second;
        known = geometry::joined(known, area);
        work.meet(1);
        return work.is_over();
      };
      if (index.any_near(area, add_cell) || add_cell(new_tops)) return;
    }
    for (const auto& [cell, area] : area_by_cell) {
      const auto end = std::lower_bound(cell->begin(), cell->end(), below);
      const auto count = static_cast<std::size_t>(end - cell->begin());
      if (count != 0) runs_.push_back({{cell->data(), count}, area});
    }
    std::make_heap(runs_.begin(), runs_.end(), is_lower);
  }

  std::size_t run_count() const { return runs_.size(); }

  // Gives the next chip down, or kNoSlot when there are no more.
  Slot next() {
    while (!runs_.empty() && !work_.is_over()) {
      std::pop_heap(runs_.begin(), runs_.end(), is_lower);
      Run& run = runs_.back();
      const Slot found = top_touches_area(run) ? run.slots.back() : kNoSlot;
      // Skipping chips that miss the area here saves a heap operation for each. The skip is
      // limited, because the caller may stop before it needs anything so deep.
      std::size_t skipped = 0;
      do {
        run.slots = run.slots.first(run.slots.size() - 1);
      } while (!run.slots.empty() && ++skipped < kLongestSkip && !top_touches_area(run));
      // The chips of a cell lie far apart in memory, so each costs more than a scan.
      work_.scan(kScansPerCell + 4 * skipped);
      if (run.slots.empty()) {
        runs_.pop_back();
      } else {
        std::push_heap(runs_.begin(), runs_.end(), is_lower);
      }
      if (found != kNoSlot) return found;
    }
    return kNoSlot;
  }

 private:
  static constexpr std::size_t kLongestSkip = 64;

  // What is left of one cell, and the bounding box of the areas that are near that cell.
  struct Run {
    std::span<const Slot> slots;
    Rect area;
  };

  static bool is_lower(const Run& a, const Run& b) { return a.slots.back() < b.slots.back(); }
  bool top_touches_area(const Run& run) const {
    return geometry::touches(run.area, index_.circle(run.slots.back()));
  }

  const ChipIndex& index_;
  WorkMeter& work_;
  std::vector<Run> runs_;
};

}  // namespace

std::optional<Repair> plan_repair(const ChipIndex& index, std::span<const State> states,
                                  std::vector<Slot> removed, std::size_t crowd, WorkMeter& work) {
  BAIZE_ASSERT(states.size() == index_of(index.end()));
  std::sort(removed.begin(), removed.end());
  BAIZE_ASSERT(std::adjacent_find(removed.begin(), removed.end()) == removed.end());
  BAIZE_ASSERT(removed.empty() || removed.back() < index.end());

  // The gaps go at the bottom of a scratch map, as if they were chips. Whatever still shows of them
  // there is the area that is yet to be filled. Removing a covered chip leaves no gap.
  VisibilityMap scratch;
  std::vector<Circle> gaps;
  std::vector<Transition> ignored;
  Slot highest_gap{};
  for (const Slot slot : removed) {
    const State state = states[index_of(slot)];
    BAIZE_ASSERT(state != State::kRemoved);
    if (!is_visible(state)) continue;
    Circle gap = index.circle(slot);
    ++gap.radius;
    work.meet(kMinMetByDrop + scratch.count_touching(gap, scratch.size(), work));
    if (work.is_over()) return std::nullopt;
    scratch.drop(gap, slot_at(gaps.size()), ignored);
    gaps.push_back(gap);
    highest_gap = slot;
  }
  if (gaps.empty()) return Repair{std::move(removed), {}};

  // In the scratch map, each chip's slot is raised by the number of gaps.
  const std::size_t gap_count = gaps.size();
  BAIZE_ASSERT(gap_count + states.size() < index_of(kNoSlot));
  const ChipIndex::Cell new_tops = index.new_tops(removed);

  // An inserted chip stays visible, since later ones go beneath it. Any other face is a gap's.
  std::size_t inserted = 0;
  const auto has_gap = [&] { return scratch.size() > inserted; };

  // Each round starts a new scan, of only what is left of the gaps. Starting one takes time in
  // proportion to its cells and the map's faces, so a round tries that many chips before the next.
  for (Slot slot = index.end(); slot != kNoSlot && has_gap() && !work.is_over();) {
    TopDownScan scan(index, new_tops, scratch.bounds_below(slot_at(gap_count)), slot, work);
    work.meet(scratch.size());
    for (std::size_t tries = scan.run_count() + scratch.size(); tries != 0 && has_gap(); --tries) {
      slot = scan.next();
      if (slot == kNoSlot) break;
      // A covered chip stays covered unless a visible chip above it is removed.
      const bool was_covered = states[index_of(slot)] == State::kCovered;
      if (was_covered && slot > highest_gap) continue;
      if (std::binary_search(removed.begin(), removed.end(), slot)) continue;
      const Circle& circle = index.circle(slot);
      const std::size_t raised = gap_count + index_of(slot);
      if (!scratch.insert_above_gaps(circle, slot_at(raised), work)) continue;
      ++inserted;
      if (was_covered && scratch.touches_more_than(circle, crowd, slot_at(raised + 1))) {
        return std::nullopt;
      }
    }
  }
  if (work.is_over()) return std::nullopt;
  return Repair{std::move(removed), std::move(scratch).extract_patch(std::move(gaps))};
}

}  // namespace baize::coverage
