#include "codec/row_messages.hpp"

#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <utility>

#include "baize/v1/baize.pb.h"
#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/drop_rows.hpp"
#include "codec/messages.hpp"
#include "codec/scratch_arena.hpp"

namespace baize::codec {
namespace {

// An Update and a Pack end with the same two fields.
template <typename Message>
void write_counts_and_checksum(const DropRow& row, Message& out) {
  v1::Counts& counts = *out.mutable_counts();
  counts.set_exposed(row.exposed);
  counts.set_partial(row.partial);
  counts.set_covered(row.covered);
  counts.set_value(row.value);
  out.set_checksum(row.checksum);
}

// Drops the entries at the end of a column that a reader can do without.
template <typename Number>
void shorten(google::protobuf::RepeatedField<Number>* column) {
  int size = column->size();
  while (size > 1 && column->Get(size - 1) == column->Get(size - 2)) --size;
  column->Truncate(size == 1 && column->Get(0) == 0 ? 0 : size);
}

class PackWriter {
 public:
  explicit PackWriter(v1::Pack& pack) : pack_(pack) {}

  // The row's bytes must last until `finish`.
  void add(const DropRow& row) {
    if (pack_.times().empty()) {
      pack_.set_first_id(row.first_id);
      pack_.set_first_z(row.first_z);
    }
    const auto chips = static_cast<std::uint64_t>(pack_.xs_size());
    BAIZE_ASSERT(row.first_id == pack_.first_id() + chips &&
                 row.first_z == pack_.first_z() + chips);
    pack_.add_times(static_cast<std::int64_t>(row.time - std::exchange(time_, row.time)));
    pack_.add_drop_counts(size_of(row.chips));
    pack_.add_partial_counts(size_of(row.partial_ages));
    pack_.add_covered_counts(size_of(row.burials));
    pack_.add_note_sizes(size_of(row.note));
    if (!row.note.empty()) pack_.mutable_notes()->append(row.note);
    for (const DropRow::Chip& chip : row.chips) add_chip(chip);
    for (const std::uint64_t age : row.partial_ages) pack_.add_partial(age);
    for (const DropRow::Burial& burial : row.burials) {
      pack_.add_covered(burial.age);
      pack_.add_covered_by(static_cast<std::uint32_t>(burial.age_of_cover));
    }
    for (const auto& [zone, total] : row.totals) totals_[zone] = total;
  }

  void finish(const DropRow& last) {
    for (auto* column :
         {pack_.mutable_drop_counts(), pack_.mutable_partial_counts(),
          pack_.mutable_covered_counts(), pack_.mutable_note_sizes(), pack_.mutable_radii(),
          pack_.mutable_owners(), pack_.mutable_tags(), pack_.mutable_zones(),
          pack_.mutable_contact_counts(), pack_.mutable_covered_by()}) {
      shorten(column);
    }
    shorten(pack_.mutable_values());
    shorten(pack_.mutable_states());
    shorten(pack_.mutable_contacts());
    for (const auto& [zone, total] : totals_) encode(zone, total, *pack_.add_totals());
    write_counts_and_checksum(last, pack_);
  }

 private:
  static std::uint32_t size_of(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

  void add_chip(const DropRow::Chip& chip) {
    pack_.add_xs(chip.circle.x);
    pack_.add_ys(chip.circle.y);
    pack_.add_radii(static_cast<std::uint32_t>(chip.circle.radius));
    pack_.add_values(chip.value);
    pack_.add_owners(number_of(chip.owner));
    pack_.add_tags(number_of(chip.tag));
    pack_.add_states(static_cast<v1::State>(chip.state));
    pack_.add_zones(to_integer(chip.zone));
    pack_.add_contact_counts(size_of(chip.contacts));
    for (const auto& [zone, contact] : chip.contacts) {
      pack_.add_contact_zones(to_integer(zone));
      pack_.add_contacts(static_cast<v1::Contact>(contact));
    }
  }

  std::uint32_t number_of(std::string_view text) {
    if (text.empty()) return 0;
    const auto [known, is_new] = text_numbers_.try_emplace(text, size_of(pack_.texts()) + 1);
    if (is_new) pack_.add_texts()->assign(text);
    return known->second;
  }

  v1::Pack& pack_;
  // This is the time of the latest row.
  Milliseconds time_ = 0;
  boost::unordered_flat_map<std::string_view, std::uint32_t, std::hash<std::string_view>>
      text_numbers_;
  boost::container::flat_map<table::ZoneNumber, table::Total> totals_;
};

}  // namespace

void append_update(RowRun run, std::string& out) {
  // This keeps the memory of its lists from one call to the next.
  thread_local DropRow row;
  row.read(run.rows);
  BAIZE_ASSERT(run.rows.empty());

  ScratchArena arena;
  auto& message = arena.make<v1::ServerMessage>();
  v1::Update& update = *message.mutable_update();
  update.set_table(run.table);
  update.set_sequence(run.sequence);
  update.set_time(row.time);
  if (!row.note.empty()) update.mutable_note()->assign(row.note);
  for (std::size_t index = 0; index < row.chips.size(); ++index) {
    const DropRow::Chip& chip = row.chips[index];
    table::PlacedChip placed{{}, chip.circle, chip.state};
    placed.chip.id = (row.first_id + index) & kMaxValue;
    placed.chip.z = (row.first_z + index) & kMaxValue;
    placed.chip.value = chip.value;
    placed.chip.zone = chip.zone;
    encode(placed, chip.owner, chip.tag, chip.contacts, *update.add_dropped());
  }
  const std::uint64_t last_id = row.first_id + row.chips.size() - 1;
  for (const std::uint64_t age : row.partial_ages) update.add_partial(last_id - age);
  for (const DropRow::Burial& burial : row.burials) {
    v1::Burial& entry = *update.add_covered();
    entry.set_id(last_id - burial.age);
    entry.set_by(last_id - burial.age_of_cover);
  }
  for (const auto& [zone, total] : row.totals) encode(zone, total, *update.add_totals());
  write_counts_and_checksum(row, update);
  wire::append_frame(out, message);
}

void append_pack(RowRun run, std::string& out) {
  ScratchArena arena;
  auto& message = arena.make<v1::ServerMessage>();
  message.mutable_pack()->set_table(run.table);
  message.mutable_pack()->set_sequence(run.sequence);
  PackWriter writer(*message.mutable_pack());
  DropRow row;
  while (!run.rows.empty()) {
    row.read(run.rows);
    writer.add(row);
  }
  writer.finish(row);
  wire::append_frame(out, message);
}

}  // namespace baize::codec
