#include "command/output/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "baize/wire/text.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

std::string date_and_time(std::uint64_t milliseconds) {
  const auto seconds = static_cast<std::time_t>(milliseconds / 1000);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 40> text{};
  const std::size_t size = std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", &parts);
  return {text.data(), size};
}

}  // namespace

Value Value::number(double number) { return {Kind::kNumber, decimal(number)}; }

Value Value::bytes(std::string_view bytes) {
  return wire::is_utf8(bytes) ? text(bytes) : text(wire::printable(bytes));
}

Value Value::moment(std::uint64_t milliseconds) {
  return {Kind::kMoment, std::to_string(milliseconds)};
}

Value Value::compound(std::string text, std::string json) {
  Value value(Kind::kCompound, std::move(text));
  value.json_ = std::move(json);
  return value;
}

Value Value::abridged(std::string summary) && {
  summary_ = std::move(summary);
  return std::move(*this);
}

std::string Value::for_terminal() const {
  if (is_number()) return text_;
  if (kind_ == Kind::kMoment) return date_and_time(std::stoull(text_));
  return wire::printable(summary_.empty() ? text_ : summary_);
}

std::string Value::for_csv(bool terminal) const {
  if (kind_ != Kind::kText && kind_ != Kind::kCompound) return text_;
  return csv_text(terminal ? wire::printable(text_) : text_);
}

std::string Value::for_json() const {
  if (kind_ == Kind::kNothing) return "null";
  if (kind_ == Kind::kText) return json_string(text_);
  return kind_ == Kind::kCompound ? json_ : text_;
}

Columns columns_of(const Record& record) {
  Columns columns;
  for (const Field& field : record) columns.push_back(field.name);
  return columns;
}

const Value& field_of(const Record& record, std::string_view name) {
  static const Value nothing;
  const auto found = std::find_if(record.begin(), record.end(),
                                  [name](const Field& field) { return field.name == name; });
  return found == record.end() ? nothing : found->value;
}

std::string csv_header(const Columns& columns) { return fmt::to_string(fmt::join(columns, ",")); }

std::string csv_row(const Columns& columns, const Record& record, bool terminal) {
  std::string line;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (index > 0) line += ',';
    line += field_of(record, columns[index]).for_csv(terminal);
  }
  return line;
}

std::string json_object(const Record& record) {
  std::string object = "{";
  for (const Field& field : record) {
    if (object.size() > 1) object += ',';
    object.append("\"").append(field.name).append("\":").append(field.value.for_json());
  }
  return object + '}';
}

Value json_array(const std::vector<Record>& records) {
  std::string array = "[";
  for (const Record& record : records) {
    if (array.size() > 1) array += ',';
    array += json_object(record);
  }
  return Value::compound("", array + ']');
}

}  // namespace baize::command
