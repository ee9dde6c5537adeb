#pragma once

// JSON in which each value knows its place in the text, so that a mistake can be pointed at.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace baize::command {

struct JsonValue {
  enum class Kind : std::uint8_t { kNull, kFlag, kNumber, kText, kList, kObject };

  Kind kind = Kind::kNull;
  // In bytes from the start of the text.
  std::size_t offset = 0;
  // A string's content, or a number, flag or null as it is written.
  std::string text{};
  // Of a list or an object, in the text's order. Keys may repeat.
  std::vector<JsonValue> members{};

  // These two are for a member of an object.
  std::string key{};
  std::size_t key_offset = 0;
  // Such as "zones[2].rect". Empty for the whole text.
  std::string path{};
};

// Throws Failure, which starts with the place.
JsonValue parse_json(const std::string& text);

// Such as "line 3, column 14 (zones[2].rect)". Columns count characters.
std::string place_in(std::string_view text, std::size_t offset, std::string_view path);

}  // namespace baize::command
