#include "table/find_totals.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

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

// Takes the page from the present stakes of the query's owner or zone.
OwnerTotals select_stakes(const Table& table, const TotalsQuery& query, ZoneNumber zone,
                          WorkMeter& work) {
  const Labels& labels = table.chips().labels();
  std::vector<std::pair<RowKey, Total>> found;
  const auto add = [&](ZoneNumber number, Label owner) {
    work.meet(2);
    const RowKey key(table.zones().name(number), labels.text(owner));
    const Total total = table.stakes().of(owner, number);
    if (total.count != 0 && key >= RowKey(query.from_zone, query.from_owner))
      found.emplace_back(key, total);
  };
  const std::optional<Label> owner = query.owner ? labels.find(*query.owner) : std::nullopt;
  if (!query.owner) {
    for (const Label each : table.stakes().owners(zone)) add(zone, each);
  } else if (owner && query.zone) {
    add(zone, *owner);
  } else if (owner) {
    for (const Stakes::Stake& stake : table.stakes().of(*owner)) add(stake.zone, *owner);
  }

  const auto end = found.begin() + static_cast<std::ptrdiff_t>(std::min(query.count, found.size()));
  std::ranges::partial_sort(found, end, {}, &std::pair<RowKey, Total>::first);
  OwnerTotals page;
  for (auto row = found.begin(); row != end; ++row)
    page.push_back({std::string(row->first.first), std::string(row->first.second), row->second});
  return page;
}

}  // namespace

OwnerTotals find_totals(const Table& table, const TotalsQuery& query, WorkMeter& work,
                        const Field& field) {
  if (query.round != 0)
    return select_rows(sealed_totals(table, query.round, field.child("round")), query, work);
  if (query.zone || query.owner) {
    const std::string_view name = query.zone.value_or("");
    const ZoneNumber zone =
        name.empty() ? kNoZone : find_zone(table.zones(), name, field.child("zone")).number;
    return select_stakes(table, query, zone, work);
  }
  // Each row's texts are copied and sorted, unless an earlier page has had that done.
  if (!table.has_totals()) work.encode(2 * table.totals().size());
  return select_rows(table.totals(), query, work);
}

}  // namespace baize::table
