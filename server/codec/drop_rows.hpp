#pragma once

// Nearly every update only drops chips. A table's history keeps such an update as a "row", which is
// a bare list of varints and texts. A row is smaller and quicker to write than a message, and
// is turned into one only if a watcher reads it. Rows are never stored or sent.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "table/table.hpp"

namespace baize::codec {

// Tells whether the change drops chips, and does nothing else that watchers are told of.
bool only_drops(const table::Change& change);

// Estimates the size of such a change's Update, without the table's name. Neither that message, nor
// the row, nor the change's share of a Pack is more than twice as large. `table` is as the change
// left it, here and below.
std::size_t estimate_update_bytes(const table::Table& table, const table::Change& change);

void append_row(const table::Table& table, const table::Change& change, std::size_t estimate,
                std::string& out);

// What a row holds. The texts point into the row.
struct DropRow {
  struct Chip {
    geometry::Circle circle;
    std::uint64_t value;
    coverage::State state;
    table::ZoneNumber zone;
    std::string_view owner;
    std::string_view tag;
    table::ZoneContacts contacts;
  };
  // A chip's age is the id of the row's last chip, less its own id.
  struct Burial {
    std::uint64_t age;
    std::uint64_t age_of_cover;
  };

  Milliseconds time = 0;
  std::string_view note;
  // Each later chip has the next id and the next z.
  std::uint64_t first_id = 0;
  std::uint64_t first_z = 0;
  std::vector<Chip> chips;
  std::vector<std::uint64_t> partial_ages;
  std::vector<Burial> burials;
  std::vector<table::Change::ZoneTotal> totals;
  // These three count chips, and the fourth is their value.
  std::uint64_t exposed = 0;
  std::uint64_t partial = 0;
  std::uint64_t covered = 0;
  std::uint64_t value = 0;
  std::uint32_t checksum = 0;

  // Replaces the members with the first of `rows`, and removes that from `rows`.
  void read(std::string_view& rows);
};

}  // namespace baize::codec
