#include "codec/save.hpp"

#include <algorithm>

#include "codec/facts.hpp"
#include "codec/limits.hpp"
#include "codec/rules.hpp"

namespace baize::codec {
namespace {

// This many chips or allowances keep a fact to a few hundred kilobytes, or a few megabytes if every
// chip has texts of its own.
constexpr std::size_t kRowsPerFact = 16'384;

void save_allowances(const table::Table& table, const std::function<void(stored::Fact&)>& take) {
  stored::Fact fact;
  const auto flush = [&] {
    fact.set_sequence(table.sequence());
    take(fact);
    fact.Clear();
  };
  table.game().allowances.for_each([&](const std::string& owner, std::uint64_t value) {
    add_allowance(owner, value, fact);
    if (static_cast<std::size_t>(fact.allowances_size()) == kRowsPerFact) flush();
  });
  if (!fact.allowances().empty()) flush();
}

}  // namespace

void save(const table::Table& table, const std::function<void(stored::Fact&)>& take) {
  const std::vector<table::Slot> slots = table.slots();
  table::Chips::Counters previous;
  for (std::size_t first = 0; first < slots.size(); first += kRowsPerFact) {
    stored::Fact fact;
    fact.set_sequence(table.sequence());
    stored::Chips& chips = *fact.mutable_dropped();
    ChipWriter writer(table.chips().labels(), chips);
    for (const table::Slot slot :
         std::span(slots).subspan(first, std::min(kRowsPerFact, slots.size() - first))) {
      const table::Chip& chip = table.chips()[slot];
      writer.add(table.pile().circle(slot), chip);
      chips.add_steps(static_cast<std::int64_t>(chip.id - previous.last_id));
      chips.add_steps(static_cast<std::int64_t>(chip.z - previous.last_z));
      previous = {chip.id, chip.z};
    }
    take(fact);
  }

  stored::Fact fact;
  fact.set_sequence(table.sequence());
  write_settings(table.game().settings, *fact.mutable_settings());
  write_round(table.game().round, *fact.mutable_round());
  fact.mutable_counters()->set_last_id(table.chips().counters().last_id);
  fact.mutable_counters()->set_last_z(table.chips().counters().last_z);
  for (const table::Zone& zone : table.zones().all()) write_zone(zone, *fact.add_zones_set());
  take(fact);
  // These come after the round, whose opening would make them lapse.
  save_allowances(table, take);
}

std::size_t saved_bytes(const table::Table& table) {
  constexpr std::size_t kChipBytes = 18;
  constexpr std::size_t kAllowanceBytes = 24;
  constexpr std::size_t kStoredPointBytes = 8;
  const table::Game& game = table.game();
  return table.chips().size() * kChipBytes + table.chips().labels().bytes() +
         table.zones().all().size() * kRowBytes +
         (table.zones().points() + game.settings.points()) * kStoredPointBytes +
         game.allowances.size() * kAllowanceBytes;
}

}  // namespace baize::codec
