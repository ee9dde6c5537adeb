#include "command/output/listing.hpp"

#include <algorithm>
#include <utility>

#include "command/output/text.hpp"

namespace baize::command {
namespace {

// The width of the decimal point and what follows it.
std::size_t fraction_width(std::string_view number) {
  return number.size() - std::min(number.find('.'), number.size());
}

}  // namespace

void print_result(const Output& output, const Record& record, std::string_view sentence) {
  if (output.format == Format::kTable) {
    output.stream << sentence << '\n';
  } else if (output.format == Format::kJson) {
    output.stream << json_object(record) << '\n';
  } else {
    const Columns columns = columns_of(record);
    output.stream << csv_header(columns) << '\n'
                  << csv_row(columns, record, output.terminal) << '\n';
  }
}

void print_report(const Output& output, Report report) {
  if (output.format == Format::kJson) {
    report.record.push_back({report.list_name, json_array(report.list)});
    report.record.insert(report.record.end(), report.after_list.begin(), report.after_list.end());
    output.stream << json_object(report.record) << '\n';
    return;
  }
  if (output.format == Format::kTable) {
    output.stream << report.sentence << '\n';
    if (report.list.empty()) return;
    output.stream << '\n';
  }
  Listing listing(output, std::move(report.columns));
  for (const Record& record : report.list) listing.add(record);
  listing.finish("");
}

Listing::Listing(const Output& output, Columns columns)
    : output_(output), columns_(std::move(columns)), extents_(columns_.size()) {}

void Listing::add(const Record& record) {
  if (output_.format == Format::kTable) {
    hold(record);
  } else if (output_.format == Format::kJson) {
    output_.stream << (count_ == 0 ? "[\n" : ",\n") << json_object(record);
  } else {
    if (count_ == 0) output_.stream << csv_header(columns_) << '\n';
    output_.stream << csv_row(columns_, record, output_.terminal) << '\n';
  }
  ++count_;
}

void Listing::finish(std::string_view if_empty) {
  if (output_.format == Format::kJson) {
    output_.stream << (count_ == 0 ? "[]\n" : "\n]\n");
  } else if (count_ == 0) {
    output_.stream << (output_.format == Format::kCsv ? csv_header(columns_) : if_empty) << '\n';
  } else if (output_.format == Format::kTable) {
    print_table();
  }
}

void Listing::abandon() {
  if (output_.format == Format::kCsv && count_ > 0) {
    output_.stream << "INCOMPLETE: the rest of this list is missing\n";
  }
  output_.stream.flush();
}

void Listing::hold(const Record& record) {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const Value& value = field_of(record, columns_[column]);
    const std::string cell = value.for_terminal();
    const std::size_t fraction = value.is_number() ? fraction_width(cell) : 0;
    Extent& extent = extents_[column];
    extent.numbers = extent.numbers || value.is_number();
    extent.whole = std::max(extent.whole, display_width(cell) - fraction);
    extent.fraction = std::max(extent.fraction, fraction);
    cells_.append(cell).push_back('\t');
  }
}

void Listing::print_table() const {
  std::string_view rest = cells_;
  for (std::size_t row = 0; row <= count_; ++row) {
    std::string line;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (row == 0) {
        line += pad(column, capitals(columns_[column]), true);
      } else {
        const std::string_view cell = rest.substr(0, rest.find('\t'));
        rest.remove_prefix(cell.size() + 1);
        line += pad(column, cell, false);
      }
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    output_.stream << line << '\n';
  }
}

std::string Listing::pad(std::size_t column, std::string_view cell, bool heading) const {
  const Extent& extent = extents_[column];
  const std::size_t width = std::max(extent.whole + extent.fraction, columns_[column].size());
  const std::size_t room = width - display_width(cell);
  std::size_t after = room;
  if (extent.numbers) after = heading ? 0 : std::min(room, extent.fraction - fraction_width(cell));
  return std::string(room - after, ' ').append(cell).append(after, ' ');
}

}  // namespace baize::command
