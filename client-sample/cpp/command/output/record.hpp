#pragma once

// What a command has to say, apart from the format in which it is said.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace baize::command {

enum class Format : std::uint8_t { kTable, kCsv, kJson };

class Value {
 public:
  // Nothing: an empty cell, and null in JSON.
  Value() = default;

  static Value whole(std::uint64_t number) { return {Kind::kNumber, std::to_string(number)}; }
  static Value integer(std::int64_t number) { return {Kind::kNumber, std::to_string(number)}; }
  static Value number(double number);
  static Value flag(bool set) { return {Kind::kFlag, set ? "true" : "false"}; }
  static Value text(std::string_view text) { return {Kind::kText, std::string(text)}; }
  // A date and time for people to read, and milliseconds since 1970 in CSV and JSON.
  static Value moment(std::uint64_t milliseconds);
  // Text if the bytes are UTF-8, and otherwise text with escapes such as \xFF.
  static Value bytes(std::string_view bytes);
  // Text in a table or CSV, and an array or object in JSON.
  static Value compound(std::string text, std::string json);
  // The same value, with a shorter text for the table format.
  Value abridged(std::string summary) &&;

  bool is_number() const { return kind_ == Kind::kNumber; }
  bool is_blank() const { return text_.empty(); }

  std::string for_terminal() const;
  // A file gets text exactly, and a terminal gets it with control characters escaped.
  std::string for_csv(bool terminal) const;
  std::string for_json() const;

 private:
  enum class Kind : std::uint8_t { kNothing, kNumber, kMoment, kFlag, kText, kCompound };

  Value(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}

  Kind kind_ = Kind::kNothing;
  std::string text_;
  // Where JSON has another form than the text.
  std::string json_;
  // Where the table format has another form than the text.
  std::string summary_;
};

struct Field {
  std::string_view name;
  Value value;
};

using Record = std::vector<Field>;
using Columns = std::vector<std::string_view>;

Columns columns_of(const Record& record);

// The record's field of that name, or nothing.
const Value& field_of(const Record& record, std::string_view name);

// These give one line, without its end.
std::string csv_header(const Columns& columns);
std::string csv_row(const Columns& columns, const Record& record, bool terminal);
std::string json_object(const Record& record);

// An array of objects, for JSON alone.
Value json_array(const std::vector<Record>& records);

}  // namespace baize::command
