#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace baize::command {

// The shortest decimal form that reads back as `number`, with no exponent.
std::string decimal(double number);

// Of ASCII text.
std::string capitals(std::string_view name);

// Such as "1 chip" and "2 chips".
std::string counted(std::uint64_t count, std::string_view noun);

// How many columns of a terminal printable UTF-8 text takes, whatever the user's locale.
std::size_t display_width(std::string_view text);

// A JSON string in ASCII alone, which leaves nothing in it for a terminal to act on.
std::string json_string(std::string_view text);

// A CSV cell that a spreadsheet shows as text and that `baize import` reads back unchanged.
std::string csv_text(std::string_view text);

// Printable text, made ready for an XML element or attribute.
std::string xml_escape(std::string_view text);

}  // namespace baize::command
