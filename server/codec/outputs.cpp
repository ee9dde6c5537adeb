#include "codec/outputs.hpp"

#include <algorithm>

#include "baize/v1/baize.pb.h"
#include "baize/wire/framing.hpp"
#include "codec/drop_rows.hpp"
#include "codec/messages.hpp"
#include "codec/scratch_arena.hpp"

namespace baize::codec {
namespace {

// Writes the lists of chips in one update, which can be far larger than a frame. It counts the
// fewest bytes that each entry can take, so that no memory goes into a hopeless update.
class ChipLists {
 public:
  ChipLists(const table::Table& table, const Limits& limits) : table_(table), limits_(limits) {}

  template <typename Chips, typename Entry>
  bool write(const Chips& chips, google::protobuf::RepeatedPtrField<Entry>& out) {
    for (const auto& chip : chips) {
      Entry& entry = *out.Add();
      fill(chip, entry);
      min_bytes_ += 4 + 6 * static_cast<std::size_t>(entry.contacts_size());
      if (min_bytes_ > limits_.frame_bytes) return false;
    }
    return true;
  }

 private:
  table::ZoneContacts find_contacts(const table::PlacedChip& placed) const {
    WorkMeter uncounted;
    return table_.zones().contacts(placed.circle, uncounted);
  }

  void fill(const table::LandedChip& landed, v1::Chip& out) const {
    encode(table_, landed, landed.contacts, out);
  }

  void fill(const table::PlacedChip& placed, v1::Chip& out) const {
    encode(table_, placed, find_contacts(placed), out);
  }

  void fill(const table::PlacedChip& placed, v1::Reassignment& out) const {
    out.set_id(placed.chip.id);
    out.set_zone(to_integer(placed.chip.zone));
    encode(find_contacts(placed), *out.mutable_contacts());
  }

  const table::Table& table_;
  const Limits& limits_;
  std::size_t min_bytes_ = 0;
};

void encode_removed(const table::OwnerTotals& rows, const Limits& limits, v1::ChangeResult& out) {
  // This is the limit that requests.proto states, or what a smaller frame holds.
  const std::size_t max_rows = std::min<std::size_t>(10'000, limits.rows_per_frame());
  out.set_removed_truncated(rows.size() > max_rows);
  for (const table::OwnerTotal& row : rows) {
    out.set_removed_count(out.removed_count() + row.total.count);
    out.set_removed_value(out.removed_value() + row.total.value);
    if (static_cast<std::size_t>(out.removed_size()) < max_rows) encode(row, *out.add_removed());
  }
}

// The stakes get the part of the frame that the removed rows have left.
void encode_stakes(const table::Report& report, const Limits& limits, v1::ChangeResult& out) {
  std::size_t bytes = out.ByteSizeLong();
  const auto write = [&](const table::OwnerTotals& rows, auto& list) {
    for (const table::OwnerTotal& row : rows) {
      bytes += kRowBytes / 2 + row.zone.size() + row.owner.size();
      if (bytes > limits.rows_per_frame() * limits.total_row_bytes()) return false;
      encode(row, *list.Add());
    }
    return true;
  };
  out.set_stakes_truncated(!write(report.stakes, *out.mutable_stakes()) ||
                           !write(report.table_stakes, *out.mutable_table_stakes()));
}

// Gives false if watchers need a snapshot instead, and then leaves the lists of chips unfinished.
bool write_update(const table::Table& table, const table::Change& change, const Limits& limits,
                  v1::Update& out) {
  out.set_sequence(change.sequence);
  out.set_time(change.time);
  if (!change.note.empty()) out.set_note(std::string(change.note));
  out.set_cleared(change.cleared);
  out.set_deleted(change.deleted);

  for (const std::uint64_t id : change.removed) out.add_removed(id);
  for (const std::uint64_t id : change.exposed) out.add_exposed(id);
  for (const std::uint64_t id : change.partial) out.add_partial(id);
  for (const auto& [id, by] : change.covered) {
    v1::Burial& burial = *out.add_covered();
    burial.set_id(id);
    burial.set_by(by);
  }

  for (const table::ZoneNumber zone : change.zones_removed) out.add_zones_removed(to_integer(zone));
  for (const table::ZoneNumber zone : change.zones_set)
    encode(*table.zones().find(zone), *out.add_zones_set());
  for (const auto& [zone, total] : change.totals) encode(zone, total, *out.add_totals());
  encode(table.tally(), *out.mutable_counts());
  out.set_checksum(table.tally().checksum());
  if (change.round) encode(*change.round, *out.mutable_round());
  // An update has no place for settings, and older mirrors would not look for them there. Nobody
  // can be watching yet when the first command creates the table.
  if (change.has_new_settings && change.sequence > 1) return false;

  ChipLists lists(table, limits);
  return lists.write(change.uncovered, *out.mutable_uncovered()) &&
         lists.write(change.moved, *out.mutable_moved()) &&
         lists.write(change.dropped, *out.mutable_dropped()) &&
         lists.write(change.reassigned, *out.mutable_reassigned());
}

}  // namespace

void encode_result(const table::Change& change, const Limits& limits, v1::ChangeResult& out) {
  if (!change.dropped.empty()) out.set_first_id(change.dropped.front().chip.id);
  if (change.round) out.set_deadline(change.round->deadline);
  if (!change.removed_totals.empty()) encode_removed(change.removed_totals, limits, out);
  if (!change.report.stakes.empty()) encode_stakes(change.report, limits, out);
  for (const auto& [allowance, stake] : change.report.earlier_allowances)
    encode(allowance, stake, *out.add_earlier_allowances());
}

EncodedUpdate encode_update(const std::string& name, const table::Table& table,
                            const table::Change& change, const Limits& limits, std::string& out) {
  using Form = EncodedUpdate::Form;
  const std::size_t start = out.size();
  const std::uint32_t checksum = table.tally().checksum();
  if (only_drops(change)) {
    const std::size_t estimate = name.size() + estimate_update_bytes(table, change);
    if (estimate <= limits.pack_bytes()) {
      append_row(table, change, estimate, out);
      return {Form::kRow, out.size() - start, estimate, checksum};
    }
  }

  ScratchArena arena;
  auto& message = arena.make<v1::ServerMessage>();
  message.mutable_update()->set_table(name);
  if (write_update(table, change, limits, *message.mutable_update()) &&
      wire::append_frame(out, message) <= limits.frame_bytes) {
    return {Form::kFrame, out.size() - start, out.size() - start, checksum};
  }
  out.resize(start);
  return {Form::kGap, 0, 0, checksum};
}

}  // namespace baize::codec
