#include "table/stakes.hpp"

#include <algorithm>
#include <cstddef>

#include "base/assert.hpp"

namespace baize::table {
namespace {

// Gives the item at that index, and makes room for it first.
template <typename Item, typename Index>
Item& edit_at(std::vector<Item>& items, Index index) {
  const auto place = static_cast<std::size_t>(index);
  if (place >= items.size()) items.resize(place + 1);
  return items[place];
}

// Past the end, every item is empty.
template <typename Item, typename Index>
const Item& read_at(const std::vector<Item>& items, Index index) {
  static const Item kEmpty;
  const auto place = static_cast<std::size_t>(index);
  return place < items.size() ? items[place] : kEmpty;
}

template <typename List>
auto first_from(List& stakes, ZoneNumber zone) {
  return std::ranges::lower_bound(stakes, zone, {}, &Stakes::Stake::zone);
}

}  // namespace

void Stakes::add(const Chip& chip, const Labels& labels) {
  const ZoneNumber zone = chip.zone;
  std::vector<Stake>& stakes = edit_at(by_owner_, chip.owner);
  auto stake = first_from(stakes, zone);
  if (stake == stakes.end() || stake->zone != zone) {
    stake = stakes.insert(stake, {zone, {}});
    edit_at(owners_, zone).emplace(labels.text(chip.owner), chip.owner);
  }
  stake->total += {1, chip.value};
}

void Stakes::subtract(const Chip& chip, const Labels& labels) {
  const ZoneNumber zone = chip.zone;
  std::vector<Stake>& stakes = edit_at(by_owner_, chip.owner);
  const auto stake = first_from(stakes, zone);
  BAIZE_ASSERT(stake != stakes.end() && stake->zone == zone);
  stake->total -= {1, chip.value};
  if (stake->total.count != 0) return;
  stakes.erase(stake);
  edit_at(owners_, zone).erase(labels.text(chip.owner));
}

Total Stakes::of(Label owner, ZoneNumber zone) const {
  const std::span<const Stake> stakes = of(owner);
  const auto stake = first_from(stakes, zone);
  return stake != stakes.end() && stake->zone == zone ? stake->total : Total{};
}

std::span<const Stakes::Stake> Stakes::of(Label owner) const { return read_at(by_owner_, owner); }

const Stakes::Owners& Stakes::owners(ZoneNumber zone) const { return read_at(owners_, zone); }

}  // namespace baize::table
