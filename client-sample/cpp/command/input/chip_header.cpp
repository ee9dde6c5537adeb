#include "command/input/chip_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "command/failure.hpp"
#include "command/input/numeral.hpp"

namespace baize::command {
namespace {

// The first fields of ChipField are the ones that a file must have.
constexpr std::size_t kRequiredFields = 3;
constexpr std::array<std::string_view, 4> kDerivedNames = {"id", "state", "zone", "contacts"};
constexpr std::string_view kAdvice =
    "a header row must name the columns x, y and radius, with commas, semicolons or tabs between";

// A title need not be CSV at all: one that is not has no cells.
std::vector<CsvCell> split(std::string_view line, char separator) {
  std::vector<CsvCell> cells;
  try {
    CsvReader(line, separator, 1).read(cells);
  } catch (const Failure&) {
    cells.clear();
  }
  return cells;
}

std::string column_name(const CsvCell& cell) {
  std::string name(trim(cell.text));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

std::vector<std::string_view> missing_names(const std::vector<CsvCell>& cells) {
  std::vector<std::string_view> missing(kChipFieldNames.begin(),
                                        kChipFieldNames.begin() + kRequiredFields);
  for (const CsvCell& cell : cells) std::erase(missing, column_name(cell));
  return missing;
}

// Whether the line would be a chip if it stood below the header.
bool looks_like_chip(std::string_view line, const ChipHeader& header) {
  const std::vector<CsvCell> cells = split(line, header.separator);
  const auto has_number = [&cells](std::optional<std::size_t> column) {
    if (!column || *column >= cells.size()) return false;
    const std::string_view text = trim(cells[*column].text);
    return Numeral::parse(text, DecimalMark::kPoint) || Numeral::parse(text, DecimalMark::kComma);
  };
  return std::all_of(header.columns.begin(), header.columns.begin() + kRequiredFields, has_number);
}

void name_columns(const std::vector<CsvCell>& cells, ChipHeader& header) {
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string name = column_name(cells[index]);
    if (name.empty()) continue;
    header.width = index + 1;
    const auto* field = std::find(kChipFieldNames.begin(), kChipFieldNames.end(), name);
    if (field != kChipFieldNames.end()) {
      std::optional<std::size_t>& column = header.columns.at(field - kChipFieldNames.begin());
      if (column) {
        throw Failure(fmt::format("line {}: columns {} and {} are both named {}; rename one",
                                  header.line, *column + 1, index + 1, name));
      }
      column = index;
    } else if (std::find(kDerivedNames.begin(), kDerivedNames.end(), name) == kDerivedNames.end()) {
      header.unknown_names.push_back(cells[index].text);
    }
  }
}

// Lines above the header are skipped as titles, which must not lose chips.
void refuse_chips_above(std::string_view text, const ChipHeader& header) {
  for (std::size_t line = 1; line < header.line; ++line) {
    if (looks_like_chip(take_line(text), header)) {
      throw Failure(fmt::format("line {} holds a chip, but the header is below it, on line {}",
                                line, header.line));
    }
  }
}

}  // namespace

ChipHeader find_chip_header(std::string_view text) {
  ChipHeader header;
  header.body = text;
  std::size_t nearest_line = 0;
  std::vector<std::string_view> nearest_missing = missing_names({});
  bool blank = true;
  while (!header.body.empty()) {
    const std::string_view line = take_line(header.body);
    ++header.line;
    blank = blank && trim(line).empty();
    for (const char separator : {',', ';', '\t'}) {
      if (line.find(separator) == std::string_view::npos) continue;
      const std::vector<CsvCell> cells = split(line, separator);
      std::vector<std::string_view> missing = missing_names(cells);
      if (missing.empty()) {
        header.separator = separator;
        name_columns(cells, header);
        refuse_chips_above(text, header);
        return header;
      }
      if (missing.size() < nearest_missing.size()) {
        nearest_missing = std::move(missing);
        nearest_line = header.line;
      }
    }
  }
  if (blank) throw Failure(fmt::format("the file is empty; {}", kAdvice));
  if (nearest_line == 0) throw Failure(fmt::format("no header found; {}", kAdvice));
  throw Failure(fmt::format("line {}: the header has no column named {}", nearest_line,
                            fmt::join(nearest_missing, " or ")));
}

}  // namespace baize::command
