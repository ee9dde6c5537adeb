#include "codec/drop_rows.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>

#include "base/assert.hpp"

namespace baize::codec {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// Writes into memory that is known to be large enough.
class RowWriter {
 public:
  explicit RowWriter(char* start) : next_(reinterpret_cast<std::uint8_t*>(start)) {}

  template <typename... Numbers>
  void write(Numbers... numbers) {
    ((next_ = CodedOutputStream::WriteVarint64ToArray(static_cast<std::uint64_t>(numbers), next_)),
     ...);
  }
  void write_text(std::string_view text) {
    write(text.size());
    next_ = std::copy(text.begin(), text.end(), next_);
  }
  const char* end() const { return reinterpret_cast<const char*>(next_); }

 private:
  std::uint8_t* next_;
};

class RowReader {
 public:
  explicit RowReader(std::string_view rows)
      : rows_(rows),
        input_(reinterpret_cast<const std::uint8_t*>(rows.data()), static_cast<int>(rows.size())) {}

  template <typename... Numbers>
  void read(Numbers&... numbers) {
    ((numbers = static_cast<Numbers>(next())), ...);
  }
  std::string_view read_text() {
    const std::size_t size = next();
    const std::string_view text = rest().substr(0, size);
    input_.Skip(static_cast<int>(size));
    return text;
  }
  // Gives the list as many entries as the next number says.
  template <typename List>
  List& resize(List& list) {
    list.resize(next());
    return list;
  }
  std::string_view rest() const {
    return rows_.substr(static_cast<std::size_t>(input_.CurrentPosition()));
  }

 private:
  std::uint64_t next() {
    std::uint64_t number = 0;
    const bool is_read = input_.ReadVarint64(&number);
    BAIZE_ASSERT(is_read);
    return number;
  }

  std::string_view rows_;
  CodedInputStream input_;
};

}  // namespace

bool only_drops(const table::Change& change) {
  return !change.dropped.empty() && !change.cleared && change.removed.empty() &&
         change.moved.empty() && change.zones_set.empty() && change.zones_removed.empty() &&
         !change.has_new_settings && !change.round;
}

std::size_t estimate_update_bytes(const table::Table& table, const table::Change& change) {
  const table::Labels& labels = table.chips().labels();
  std::size_t bytes = 48 + change.note.size() + 4 * change.partial.size() +
                      10 * change.covered.size() + 12 * change.totals.size();
  for (const table::LandedChip& dropped : change.dropped) {
    bytes += 44 + labels.text(dropped.chip.owner).size() + labels.text(dropped.chip.tag).size() +
             6 * dropped.contacts.size();
  }
  return bytes;
}

void append_row(const table::Table& table, const table::Change& change, std::size_t estimate,
                std::string& out) {
  const table::Labels& labels = table.chips().labels();
  const std::size_t start = out.size();
  out.resize(start + 2 * estimate);
  RowWriter row(&out[start]);

  const table::Chip& first = change.dropped.front().chip;
  row.write(change.time, first.id, first.z);
  row.write_text(change.note);
  row.write(change.dropped.size());
  for (const table::LandedChip& dropped : change.dropped) {
    // A negative coordinate takes five bytes this way, and would take ten as a 64-bit number.
    row.write(static_cast<std::uint32_t>(dropped.circle.x),
              static_cast<std::uint32_t>(dropped.circle.y), dropped.circle.radius,
              dropped.chip.value, dropped.state, dropped.chip.zone);
    row.write_text(labels.text(dropped.chip.owner));
    row.write_text(labels.text(dropped.chip.tag));
    row.write(dropped.contacts.size());
    for (const auto& [zone, contact] : dropped.contacts) row.write(zone, contact);
  }

  const std::uint64_t last_id = change.dropped.back().chip.id;
  row.write(change.partial.size());
  for (const std::uint64_t id : change.partial) row.write(last_id - id);
  row.write(change.covered.size());
  for (const auto& [id, by] : change.covered) row.write(last_id - id, last_id - by);
  row.write(change.totals.size());
  for (const auto& [zone, total] : change.totals) row.write(zone, total.count, total.value);

  using coverage::State;
  const table::Tally& tally = table.tally();
  row.write(tally.chips(State::kExposed), tally.chips(State::kPartial),
            tally.chips(State::kCovered), tally.value(), tally.checksum());
  const auto end = static_cast<std::size_t>(row.end() - out.data());
  BAIZE_ASSERT(end <= out.size());
  out.resize(end);
}

void DropRow::read(std::string_view& rows) {
  RowReader row(rows);
  row.read(time, first_id, first_z);
  note = row.read_text();
  for (Chip& chip : row.resize(chips)) {
    row.read(chip.circle.x, chip.circle.y, chip.circle.radius, chip.value, chip.state, chip.zone);
    chip.owner = row.read_text();
    chip.tag = row.read_text();
    for (auto& [zone, contact] : row.resize(chip.contacts)) row.read(zone, contact);
  }
  for (std::uint64_t& age : row.resize(partial_ages)) row.read(age);
  for (Burial& burial : row.resize(burials)) row.read(burial.age, burial.age_of_cover);
  for (auto& [zone, total] : row.resize(totals)) row.read(zone, total.count, total.value);
  row.read(exposed, partial, covered, value, checksum);
  rows = row.rest();
}

}  // namespace baize::codec
