#include "command/input/json_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "command/failure.hpp"
#include "command/input/numeral.hpp"

namespace baize::command {
namespace {

std::string either(const JsonReader::Names& names) {
  return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string in_words(const JsonValue& value) {
  using Kind = JsonValue::Kind;
  if (value.kind == Kind::kList) return fmt::format("a list of {}", value.members.size());
  if (value.kind == Kind::kObject) return "an object";
  const std::string quoted = quote(value.text);
  return value.kind == Kind::kText ? quoted : quoted.substr(1, quoted.size() - 2);
}

std::optional<Numeral> numeral_of(const JsonValue& value) {
  return value.kind == JsonValue::Kind::kNumber ? Numeral::parse(value.text) : std::nullopt;
}

}  // namespace

const JsonValue* find_member(const JsonValue& object, std::string_view key) {
  const auto found = std::find_if(object.members.begin(), object.members.end(),
                                  [key](const JsonValue& member) { return member.key == key; });
  return found == object.members.end() ? nullptr : &*found;
}

double JsonReader::number(const JsonValue& value) const {
  const auto numeral = numeral_of(value);
  if (!numeral) refuse(value, "a number");
  return numeral->to_double();
}

std::int64_t JsonReader::integer(const JsonValue& value, std::int64_t least,
                                 std::int64_t most) const {
  const double given = number(value);
  if (given != std::trunc(given) || given < static_cast<double>(least) ||
      given > static_cast<double>(most)) {
    refuse(value, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(given);
}

std::uint64_t JsonReader::whole(const JsonValue& value) const {
  const auto numeral = numeral_of(value);
  const auto amount = numeral ? numeral->to_whole() : std::nullopt;
  if (!amount) refuse(value, fmt::format("a whole number from 0 to {}", kMaxWhole));
  return *amount;
}

bool JsonReader::flag(const JsonValue& value) const {
  if (value.kind != JsonValue::Kind::kFlag) refuse(value, "true or false");
  return value.text == "true";
}

const std::string& JsonReader::text(const JsonValue& value) const {
  if (value.kind != JsonValue::Kind::kText) refuse(value, "text in quotes");
  return value.text;
}

std::size_t JsonReader::choice(const JsonValue& value, const Names& names) const {
  const auto found = std::find(names.begin(), names.end(), value.text);
  if (found == names.end()) refuse(value, either(names));
  return static_cast<std::size_t>(found - names.begin());
}

const std::vector<JsonValue>& JsonReader::list(const JsonValue& value) const {
  if (value.kind != JsonValue::Kind::kList) refuse(value, "a list in [ ]");
  return value.members;
}

const JsonValue& JsonReader::required(const JsonValue& object, std::string_view key) const {
  const JsonValue* member = find_member(object, key);
  if (member == nullptr) fail(object.offset, object, "needs " + quote(key));
  return *member;
}

void JsonReader::check_keys(const JsonValue& object, const Names& keys) const {
  if (object.kind != JsonValue::Kind::kObject) refuse(object, "an object in { }");
  for (const JsonValue& member : object.members) {
    if (std::find(keys.begin(), keys.end(), member.key) == keys.end()) {
      fail(member.key_offset, object,
           fmt::format("unknown key {}; use {}", quote(member.key), either(keys)));
    }
    if (find_member(object, member.key) != &member) {
      fail(member.key_offset, object, fmt::format("the key {} is given twice", quote(member.key)));
    }
  }
}

void JsonReader::refuse(const JsonValue& value, std::string_view expected) const {
  fail(value.offset, value, fmt::format("must be {}, not {}", expected, in_words(value)));
}

void JsonReader::fail(std::size_t offset, const JsonValue& value, std::string_view problem) const {
  throw Failure(fmt::format("{}: {}", place_in(text_, offset, value.path), problem));
}

}  // namespace baize::command
