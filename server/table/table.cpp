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
    stakes_.add(chips_[slot], chips_.labels());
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

OwnerTotals Table::totals() const {
  OwnerTotals rows;
  const auto add_zone = [&](ZoneNumber zone) {
    for (const auto& [owner, label] : stakes_.owners(zone))
      rows.push_back({std::string(zones_.name(zone)), std::string(owner), stakes_.of(label, zone)});
  };
  add_zone(kNoZone);
  for (const ZoneNumber zone : zones_.by_name()) add_zone(zone);
  return rows;
}

}  // namespace baize::table
