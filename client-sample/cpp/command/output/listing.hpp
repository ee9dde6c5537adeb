#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "command/output/record.hpp"

namespace baize::command {

// Where results go, and in what form.
struct Output {
  std::ostream& stream;
  Format format = Format::kTable;
  bool terminal = false;
};

// Prints a result that is one record. People get the sentence in its place.
void print_result(const Output& output, const Record& record, std::string_view sentence);

// A result with a list of details, such as a table with its zones.
struct Report {
  Record record;
  std::string sentence;
  // The list's name in JSON. CSV holds the list alone.
  std::string_view list_name;
  Columns columns;
  std::vector<Record> list;
  // More fields for JSON, which stand after the list.
  Record after_list{};
};

void print_report(const Output& output, Report report);

// Prints records as they come, or for an aligned table at the end. Nothing is printed before the
// first record, so a query that is refused leaves the output empty.
class Listing {
 public:
  Listing(const Output& output, Columns columns);

  void add(const Record& record);
  // People get `if_empty` in place of a table with no rows.
  void finish(std::string_view if_empty);
  // Ends a list that lacks records, so that it cannot pass for a whole one. CSV gets a last line
  // that says so, a JSON array is left open, and the table format prints nothing.
  void abandon();

 private:
  // Numbers line up on their decimal points.
  struct Extent {
    std::size_t whole = 0;
    std::size_t fraction = 0;
    bool numbers = false;
  };

  void hold(const Record& record);
  void print_table() const;
  std::string pad(std::size_t column, std::string_view cell, bool heading) const;

  Output output_;
  Columns columns_;
  std::size_t count_ = 0;
  std::vector<Extent> extents_;
  // The cells of a table, each ended by a tab, which printable text never holds.
  std::string cells_;
};

}  // namespace baize::command
