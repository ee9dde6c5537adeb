#include "table/table.hpp"

#include <utility>

#include "base/assert.hpp"

namespace baize::table {

Table::Table() = default;

Table::Table(Contents contents)
    : sequence_(contents.sequence),
      zones_(std::move(contents.zones)),
      game_(std::move(contents.game)) {
  BAIZE_ASSERT(contents.circles.size() == index_of(contents.chips.end()));
  if (contents.chips.size() != contents.circles.size()) contents.compact();
  chips_ = std::move(contents.chips);
  chips_.restore_id_order();
  pile_ = coverage::Pile(contents.circles);
  WorkMeter work;
  for (Slot slot{}; slot < chips_.end(); ++slot) {
    chips_[slot].zone = zones_.locate(pile_.circle(slot), work).zone;
    stakes_.add(chips_[slot]);
    tally_.add(chips_[slot], pile_.circle(slot), pile_.state(slot));
  }
  tally_.take_changes([](ZoneNumber, const Total&) {});
  rebuild_draw_budgets();
}

void Table::rebuild_draw_budgets() {
  draw_budgets_ = DrawBudgets(zones_);
  if (draw_budgets_.empty()) return;
  for (const Slot slot : pile_.visible())
    draw_budgets_.show(chips_[slot], pile_.circle(slot).radius);
}

std::vector<Slot> Table::slots() const {
  std::vector<Slot> found;
  found.reserve(chips_.size());
  for (Slot slot{}; slot < chips_.end(); ++slot) {
    if (!chips_[slot].is_removed) found.push_back(slot);
  }
  return found;
}

const OwnerTotals& Table::totals() const {
  if (totals_) return *totals_;
  OwnerTotals& rows = totals_.emplace();
  const auto add_zone = [&](ZoneNumber zone, const std::string& name) {
    for (const Label owner : stakes_.owners(zone))
      rows.push_back({name, chips_.labels().text(owner), stakes_.of(owner, zone)});
  };
  add_zone(kNoZone, "");
  for (const Zone& zone : zones_.all()) add_zone(zone.number, zone.name);
  sort_by_zone_and_owner(rows);
  return rows;
}

}  // namespace baize::table
