#include "table/find_totals.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "table/filter.hpp"

namespace baize::table {
namespace {

// A row's zone and owner, by which the rows are sorted.
using RowKey = std::pair<std::string_view, std::string_view>;

RowKey key_of(const OwnerTotal& row) { return {row.zone, row.owner}; }

const OwnerTotals& sealed_totals(const Table& table, std::uint64_t round, const Field& field) {
  const Game& game = table.game();
  for (const Seals::Seal& seal : game.seals.all()) {
    if (seal.round == round) return seal.totals;
  }
  refuse(Code::kSealNotFound,
         "round " + std::to_string(round) +
             (round >= game.round.number
                  ? " has not been sealed yet"
                  : " is not among the last " + std::to_string(kSealsKept) + " that were sealed"),
         field);
}

// Takes the page from a sorted list. For one owner, it leaps from zone to zone.
OwnerTotals select_rows(const OwnerTotals& rows, const TotalsQuery& query, WorkMeter& work) {
  const auto first_from = [&](const RowKey& key) {
    work.meet(2);
    return std::ranges::lower_bound(rows, key, {}, key_of);
  };
  OwnerTotals page;
  auto row = first_from(
      std::max(RowKey(query.from_zone, query.from_owner), RowKey(query.zone.value_or(""), "")));
  while (row != rows.end() && page.size() < query.count &&
         (!query.zone || row->zone == *query.zone)) {
    if (!query.owner || row->owner == *query.owner) {
      page.push_back(*row++);
    } else if (row->owner < *query.owner) {
      row = first_from({row->zone, *query.owner});
    } else {
      // No name comes between a zone's name and this one.
      row = first_from({row->zone + '\0', ""});
    }
  }
  return page;
}

// Takes the page from the present stakes of one owner.
OwnerTotals select_of_owner(const Table& table, const TotalsQuery& query, std::string_view owner,
                            std::optional<ZoneNumber> zone, WorkMeter& work) {
  const std::optional<Label> label = table.chips().labels().find(owner);
  if (!label) return {};
  OwnerTotals rows;
  work.scan(table.stakes().of(*label).size());
  for (const auto& [number, total] : table.stakes().of(*label)) {
    if (number == zone.value_or(number))
      rows.push_back({std::string(table.zones().name(number)), std::string(owner), total});
  }
  work.encode(rows.size());
  sort_by_zone_and_owner(rows);
  return select_rows(rows, query, work);
}

// Takes the page from the present stakes of all owners, in one zone or in all.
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
  if (query.round != 0)
    return select_rows(sealed_totals(table, query.round, field.child("round")), query, work);
  std::optional<ZoneNumber> zone;
  if (query.zone) {
    zone = query.zone->empty() ? kNoZone
                               : find_zone(table.zones(), *query.zone, field.child("zone")).number;
  }
  return query.owner ? select_of_owner(table, query, *query.owner, zone, work)
                     : select_of_zones(table, query, zone, work);
}

}  // namespace baize::table
