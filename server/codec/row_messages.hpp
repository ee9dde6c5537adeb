#pragma once

// Turns the rows of drop_rows.hpp into the messages that watchers get.

#include <cstdint>
#include <string>
#include <string_view>

namespace baize::codec {

// One or more rows side by side, which hold a table's updates from `sequence` on.
struct RowRun {
  const std::string& table;
  std::uint64_t sequence;
  std::string_view rows;
};

// Appends a frame with the Update of a run that has just one row.
void append_update(RowRun run, std::string& out);

// Appends a frame with a Pack of the whole run.
void append_pack(RowRun run, std::string& out);

}  // namespace baize::codec
