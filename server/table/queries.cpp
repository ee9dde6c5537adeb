#include "table/queries.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace baize::table {
namespace {

// A scan always looks at this many chips before it heeds the cap, so that every page gets on.
constexpr std::size_t kScanStep = 256;

// Tests `slots` chips, where `slot_of(step)` gives each in turn.
template <typename SlotOf, typename Test>
Found scan(std::size_t slots, const SlotOf& slot_of, const Test& test, std::size_t count,
           std::size_t scans_per_chip, WorkMeter& work) {
  Found found;
  for (std::size_t step = 0; step < slots && found.slots.size() < count; ++step) {
    if (step % kScanStep == 0) {
      if (step != 0 && work.is_over()) {
        found.resume_at = slot_of(step);
        break;
      }
      work.scan(scans_per_chip * kScanStep);
    }
    if (test(slot_of(step))) found.slots.push_back(slot_of(step));
  }
  return found;
}

std::vector<Slot> highest(std::vector<Slot> slots, Slot end, std::size_t count) {
  std::erase_if(slots, [end](Slot slot) { return slot >= end; });
  count = std::min(count, slots.size());
  std::nth_element(slots.begin(), slots.begin() + static_cast<std::ptrdiff_t>(count), slots.end(),
                   std::greater<>());
  slots.resize(count);
  std::sort(slots.begin(), slots.end(), std::greater<>());
  return slots;
}

}  // namespace

Found find_matching(const Table& table, const Filter& filter, States states, std::uint64_t min_z,
                    std::size_t count, WorkMeter& work) {
  const Chips& chips = table.chips();
  const std::size_t first = index_of(chips.first_from(min_z));
  const auto upwards = [first](std::size_t step) { return slot_at(first + step); };
  const auto matches = [&](Slot slot) {
    return filter.matches(chips[slot]) &&
           states[static_cast<std::size_t>(table.pile().state(slot))];
  };
  return scan(index_of(chips.end()) - first, upwards, matches, count, 1, work);
}

// The index is quick for a probe that touches few chips, but finds all that it touches, for every
// page. So past a small amount of work, this scans the pile from the top down instead.
Found find_touching(const Table& table, const geometry::Shape& probe, std::uint64_t max_z,
                    std::size_t count, WorkMeter& work) {
  constexpr std::uint64_t kMaxIndexWork = 8'000;
  const Slot end = table.chips().first_from(max_z + 1);
  WorkMeter index_work(kMaxIndexWork);
  std::optional<std::vector<Slot>> touching = table.pile().touching(probe, index_work);
  work.meet(std::min(index_work.units(), kMaxIndexWork));
  if (touching) return {highest(std::move(*touching), end, count), std::nullopt};

  const auto downwards = [end](std::size_t step) { return slot_at(index_of(end) - 1 - step); };
  const auto is_hit = [&](Slot slot) {
    return geometry::contact(probe, table.pile().circle(slot), work) != geometry::Contact::kNone &&
           table.pile().state(slot) != coverage::State::kRemoved;
  };
  return scan(index_of(end), downwards, is_hit, count, 2, work);
}

}  // namespace baize::table
