#include "baize/client/mirror.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "baize/wire/checksum.hpp"

namespace baize::client {
namespace {

std::int64_t steps(double length) { return std::llround(length * 10000.0); }

// What the chip adds to the table's checksum.
std::uint32_t share(const v1::Chip& chip) {
  if (chip.state() == v1::STATE_COVERED) return 0;
  return wire::chip_hash({chip.id(), chip.z(), steps(chip.x()), steps(chip.y()),
                          steps(chip.radius()), chip.value(),
                          static_cast<std::uint32_t>(chip.state()), chip.zone()});
}

void add_to_count(v1::Counts& counts, v1::State state, int chips) {
  // Adding a negative number as an unsigned one subtracts it.
  const auto step = static_cast<std::uint64_t>(chips);
  if (state == v1::STATE_EXPOSED) counts.set_exposed(counts.exposed() + step);
  if (state == v1::STATE_PARTIAL) counts.set_partial(counts.partial() + step);
  if (state == v1::STATE_COVERED) counts.set_covered(counts.covered() + step);
}

}  // namespace

// A chip whose z is taken is left out, which the counts then reveal.
void Mirror::Pile::put(const v1::Chip& chip) {
  erase(chip.id());
  const std::size_t before = chips.size();
  const auto place = chips.insert(chips.end(), chip);
  if (chips.size() == before) return;
  by_id.emplace(chip.id(), place);
  checksum += share(chip);
}

void Mirror::Pile::erase(std::uint64_t id) {
  const auto found = by_id.find(id);
  if (found == by_id.end()) return;
  checksum -= share(*found->second);
  chips.erase(found->second);
  by_id.erase(found);
}

template <typename Edit>
void Mirror::Pile::edit(std::uint64_t id, const Edit& change) {
  const auto found = by_id.find(id);
  if (found == by_id.end()) return;
  // The set is ordered by z alone, which no edit touches.
  auto& chip = const_cast<v1::Chip&>(*found->second);
  checksum -= share(chip);
  change(chip);
  checksum += share(chip);
}

const v1::Chip* Mirror::find(std::uint64_t id) const {
  const auto found = pile_.by_id.find(id);
  return found == pile_.by_id.end() ? nullptr : &*found->second;
}

v1::Cursor Mirror::cursor() const {
  v1::Cursor cursor;
  cursor.set_epoch(epoch_);
  cursor.set_sequence(sequence_);
  cursor.set_checksum(pile_.checksum);
  return cursor;
}

Mirror::Step Mirror::apply(const v1::SnapshotPart& part) {
  if (part.has_summary()) collecting_ = Snapshot{part.epoch(), part.sequence(), part.summary(), {}};
  if (!collecting_ || collecting_->epoch != part.epoch() ||
      collecting_->sequence != part.sequence()) {
    return mismatch();
  }
  for (const v1::Chip& chip : part.chips()) {
    if (holds(chip)) collecting_->pile.put(chip);
  }
  if (!part.last()) return Step::kCollecting;

  const v1::Summary& summary = collecting_->summary;
  if (!agrees(collecting_->pile, summary.counts(), summary.checksum())) return mismatch();
  epoch_ = part.epoch();
  sequence_ = part.sequence();
  pile_ = std::move(collecting_->pile);
  counts_ = summary.counts();
  round_ = summary.round();
  settings_ = summary.settings();
  zones_.clear();
  totals_.clear();
  for (const v1::Zone& zone : summary.zones()) set_zone(zone);
  for (const v1::ZoneTotal& total : summary.totals()) totals_[total.zone()] = total;
  collecting_.reset();
  valid_ = true;
  return Step::kApplied;
}

Mirror::Step Mirror::apply(const v1::Update& update) {
  if (!is_next(update)) return mismatch();
  take(update);
  return agrees(pile_, counts_, update.checksum()) ? Step::kApplied : mismatch();
}

Mirror::Step Mirror::apply(PackReader& pack, v1::Update& update) {
  if (!pack.has_next()) return mismatch();
  pack.read(update);
  if (!is_next(update)) return mismatch();
  derive_counts(update);
  derive_totals(update);
  take(update);
  update.set_checksum(pile_.checksum);
  const bool is_right =
      agrees(pile_, counts_, update.checksum()) && (pack.has_next() || agrees(pack.pack()));
  return is_right ? Step::kApplied : mismatch();
}

Mirror::Step Mirror::apply(const v1::CaughtUp& caught_up) {
  const bool there = valid_ && caught_up.epoch() == epoch_ && caught_up.sequence() == sequence_;
  return there ? Step::kApplied : mismatch();
}

bool Mirror::is_next(const v1::Update& update) const {
  return valid_ && !collecting_ && update.sequence() == sequence_ + 1;
}

void Mirror::take(const v1::Update& update) {
  apply_chips(update);
  apply_zones(update);
  counts_ = update.counts();
  if (update.has_round()) round_ = update.round();
  sequence_ = update.sequence();
}

// These two work out what a pack leaves out of an update, before the update is taken.
void Mirror::derive_counts(v1::Update& update) const {
  v1::Counts& counts = *update.mutable_counts() = counts_;
  for (const v1::Chip& chip : update.dropped()) {
    add_to_count(counts, chip.state(), 1);
    counts.set_value(counts.value() + chip.value());
  }
  add_to_count(counts, v1::STATE_EXPOSED, -update.partial_size());
  add_to_count(counts, v1::STATE_PARTIAL, update.partial_size());
  for (const v1::Burial& burial : update.covered()) {
    // A chip that this update drops is not held yet, and has been counted as covered above.
    const v1::Chip* chip = find(burial.id());
    if (chip == nullptr) continue;
    add_to_count(counts, chip->state(), -1);
    add_to_count(counts, v1::STATE_COVERED, 1);
  }
}

void Mirror::derive_totals(v1::Update& update) const {
  std::map<std::uint32_t, v1::ZoneTotal*> listed;
  for (const v1::Chip& chip : update.dropped()) {
    if (chip.zone() == 0) continue;
    v1::ZoneTotal*& total = listed[chip.zone()];
    if (total == nullptr) {
      total = update.add_totals();
      if (const auto held = totals_.find(chip.zone()); held != totals_.end()) *total = held->second;
      total->set_zone(chip.zone());
    }
    total->set_count(total->count() + 1);
    total->set_value(total->value() + chip.value());
  }
}

bool Mirror::agrees(const v1::Pack& pack) const {
  const auto is_held = [this](const v1::ZoneTotal& total) {
    const auto held = totals_.find(total.zone());
    return held != totals_.end() && held->second.count() == total.count() &&
           held->second.value() == total.value();
  };
  const v1::Counts& counts = pack.counts();
  return pack.checksum() == pile_.checksum && counts.exposed() == counts_.exposed() &&
         counts.partial() == counts_.partial() && counts.covered() == counts_.covered() &&
         counts.value() == counts_.value() && std::ranges::all_of(pack.totals(), is_held);
}

void Mirror::apply_chips(const v1::Update& update) {
  if (update.cleared()) pile_ = {};
  for (const std::uint64_t id : update.removed()) pile_.erase(id);
  for (const auto* whole : {&update.uncovered(), &update.moved(), &update.dropped()}) {
    for (const v1::Chip& chip : *whole) {
      if (holds(chip)) {
        pile_.put(chip);
      } else {
        pile_.erase(chip.id());
      }
    }
  }

  const auto set_state = [this](std::uint64_t id, v1::State state) {
    pile_.edit(id, [state](v1::Chip& chip) { chip.set_state(state); });
  };
  for (const std::uint64_t id : update.exposed()) set_state(id, v1::STATE_EXPOSED);
  for (const std::uint64_t id : update.partial()) set_state(id, v1::STATE_PARTIAL);
  for (const v1::Burial& burial : update.covered()) {
    if (include_covered_) {
      set_state(burial.id(), v1::STATE_COVERED);
    } else {
      pile_.erase(burial.id());
    }
  }
}

void Mirror::apply_zones(const v1::Update& update) {
  for (const std::uint32_t number : update.zones_removed()) {
    zones_.erase(number);
    totals_.erase(number);
  }
  for (const v1::Zone& zone : update.zones_set()) set_zone(zone);
  for (const v1::Reassignment& reassignment : update.reassigned()) {
    pile_.edit(reassignment.id(), [&reassignment](v1::Chip& chip) {
      chip.set_zone(reassignment.zone());
      *chip.mutable_contacts() = reassignment.contacts();
    });
  }
  for (const v1::ZoneTotal& total : update.totals()) totals_[total.zone()] = total;
}

void Mirror::set_zone(const v1::Zone& zone) {
  zones_[zone.number()] = zone;
  totals_[zone.number()].set_zone(zone.number());
}

bool Mirror::holds(const v1::Chip& chip) const {
  return include_covered_ || chip.state() != v1::STATE_COVERED;
}

bool Mirror::agrees(const Pile& pile, const v1::Counts& counts, std::uint32_t checksum) const {
  const std::uint64_t expected =
      counts.exposed() + counts.partial() + (include_covered_ ? counts.covered() : 0);
  return pile.checksum == checksum && pile.chips.size() == expected;
}

Mirror::Step Mirror::mismatch() {
  valid_ = false;
  collecting_.reset();
  ++mismatches_;
  return Step::kMismatch;
}

}  // namespace baize::client
