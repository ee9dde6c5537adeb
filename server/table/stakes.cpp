#include "table/stakes.hpp"

#include <algorithm>
#include <cstddef>

#include "base/assert.hpp"

namespace baize::table {
namespace {

// Gives the list at that index, and makes room for it first.
template <typename Item, typename Index>
std::vector<Item>& list_at(std::vector<std::vector<Item>>& lists, Index index) {
  const auto place = static_cast<std::size_t>(index);
  if (place >= lists.size()) lists.resize(place + 1);
  return lists[place];
}

template <typename Item, typename Index>
std::span<const Item> view_at(const std::vector<std::vector<Item>>& lists, Index index) {
  const auto place = static_cast<std::size_t>(index);
  return place < lists.size() ? lists[place] : std::span<const Item>();
}

template <typename List>
auto first_from(List& stakes, ZoneNumber zone) {
  return std::ranges::lower_bound(stakes, zone, {}, &Stakes::Stake::zone);
}

}  // namespace

void Stakes::add(const Chip& chip) {
  const ZoneNumber zone = chip.zone;
  std::vector<Stake>& stakes = list_at(by_owner_, chip.owner);
  auto stake = first_from(stakes, zone);
  if (stake == stakes.end() || stake->zone != zone) {
    std::vector<Label>& owners = list_at(owners_, zone);
    stake = stakes.insert(stake, {zone, static_cast<std::uint32_t>(owners.size()), {}});
    owners.push_back(chip.owner);
  }
  stake->total += {1, chip.value};
}

void Stakes::subtract(const Chip& chip) {
  const ZoneNumber zone = chip.zone;
  std::vector<Stake>& stakes = list_at(by_owner_, chip.owner);
  const auto stake = first_from(stakes, zone);
  BAIZE_ASSERT(stake != stakes.end() && stake->zone == zone);
  stake->total -= {1, chip.value};
  if (stake->total.count != 0) return;

  // The zone's last owner takes the place that becomes free.
  std::vector<Label>& owners = list_at(owners_, zone);
  first_from(list_at(by_owner_, owners.back()), zone)->place = stake->place;
  owners[stake->place] = owners.back();
  owners.pop_back();
  stakes.erase(stake);
}

Total Stakes::of(Label owner, ZoneNumber zone) const {
  const std::span<const Stake> stakes = of(owner);
  const auto stake = first_from(stakes, zone);
  return stake != stakes.end() && stake->zone == zone ? stake->total : Total{};
}

std::span<const Stakes::Stake> Stakes::of(Label owner) const { return view_at(by_owner_, owner); }

std::span<const Label> Stakes::owners(ZoneNumber zone) const { return view_at(owners_, zone); }

}  // namespace baize::table
