#include "table/find_totals.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "table/filter.hpp"

namespace baize::table {
namespace {

// Takes the page from the stakes of one owner.
OwnerTotals select_of_owner(const Table& table, const TotalsQuery& query, std::string_view owner,
                            std::optional<ZoneNumber> zone, WorkMeter& work) {
  const std::optional<Label> label = table.chips().labels().find(owner);
  if (!label) return {};
  OwnerTotals rows;
  work.scan(table.stakes().of(*label).size());
  for (const auto& [number, total] : table.stakes().of(*label)) {
    const std::string_view name = table.zones().name(number);
    if (number == zone.value_or(number) &&
        std::pair(name, owner) >= std::pair(query.from_zone, query.from_owner))
      rows.push_back({std::string(name), std::string(owner), total});
  }
  work.encode(rows.size());
  sort_by_zone_and_owner(rows);
  rows.resize(std::min(rows.size(), query.count));
  return rows;
}

// Takes the page from the stakes of all owners, in one zone or in all.
OwnerTotals select_of_zones(const Table& table, const TotalsQuery& query,
                            std::optional<ZoneNumber> zone, WorkMeter& work) {
  OwnerTotals page;
  const auto add_zone = [&](ZoneNumber number) {
    work.scan(4);
    const std::string_view name = table.zones().name(number);
    if (name < query.from_zone) return;
    const Stakes::Owners& owners = table.stakes().owners(number);
    for (auto owner = owners.lower_bound(name == query.from_zone ? query.from_owner : "");
         owner != owners.end() && page.size() < query.count; ++owner) {
      page.push_back(
          {std::string(name), std::string(owner->first), table.stakes().of(owner->second, number)});
    }
  };
  add_zone(zone.value_or(kNoZone));
  if (!zone) std::ranges::for_each(table.zones().by_name(), add_zone);
  work.encode(page.size());
  return page;
}

}  // namespace

OwnerTotals find_totals(const Table& table, const TotalsQuery& query, WorkMeter& work,
                        const Field& field) {
  std::optional<ZoneNumber> zone;
  if (query.zone) {
    zone = query.zone->empty() ? kNoZone
                               : find_zone(table.zones(), *query.zone, field.child("zone")).number;
  }
  return query.owner ? select_of_owner(table, query, *query.owner, zone, work)
                     : select_of_zones(table, query, zone, work);
}

}  // namespace baize::table
