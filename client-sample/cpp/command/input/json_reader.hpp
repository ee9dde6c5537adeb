#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "command/input/json_tree.hpp"

namespace baize::command {

// The object's member that has this key, or null.
const JsonValue* find_member(const JsonValue& object, std::string_view key);

// Reads JSON values as the types that they should have. For one that is something else, it throws
// Failure, which starts with the value's place in the text.
class JsonReader {
 public:
  using Names = std::vector<std::string_view>;

  // `text` is what the values were parsed from, and must outlive the reader.
  explicit JsonReader(std::string_view text) : text_(text) {}

  double number(const JsonValue& value) const;
  // A whole number within limits that a double holds exactly.
  std::int64_t integer(const JsonValue& value, std::int64_t least, std::int64_t most) const;
  // From 0 to 2^53 - 1. It is read from its digits, so that no amount is rounded.
  std::uint64_t whole(const JsonValue& value) const;
  bool flag(const JsonValue& value) const;
  const std::string& text(const JsonValue& value) const;
  // The index of the name that the value spells.
  std::size_t choice(const JsonValue& value, const Names& names) const;
  const std::vector<JsonValue>& list(const JsonValue& value) const;

  const JsonValue& required(const JsonValue& object, std::string_view key) const;
  // Checks that it is an object with no other keys than these, and none of them twice.
  void check_keys(const JsonValue& object, const Names& keys) const;

  [[noreturn]] void refuse(const JsonValue& value, std::string_view expected) const;
  [[noreturn]] void fail(std::size_t offset, const JsonValue& value,
                         std::string_view problem) const;

 private:
  std::string_view text_;
};

}  // namespace baize::command
