#include "command/output/text.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <nlohmann/json.hpp>

#include <array>
#include <cctype>
#include <charconv>
#include <clocale>
#include <cwchar>

#include "command/formula_guard.hpp"
#include "command/input/csv_reader.hpp"

namespace baize::command {
namespace {

std::size_t letter_width(char32_t letter) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (letter < 0x80 || utf8 == nullptr) return 1;
  const locale_t previous = uselocale(utf8);
  const int width = wcwidth(static_cast<wchar_t>(letter));
  uselocale(previous);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

}  // namespace

std::string decimal(double number) {
  // The longest is the least subnormal, with 324 places.
  std::array<char, 336> text;
  const auto result =
      std::to_chars(text.begin(), text.end(), number == 0 ? 0.0 : number, std::chars_format::fixed);
  return {text.begin(), result.ptr};
}

std::string capitals(std::string_view name) {
  std::string result(name);
  for (char& letter : result) letter = static_cast<char>(std::toupper(letter));
  return result;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (const auto* next = text.begin(); next != text.end();) {
    width += letter_width(boost::locale::utf::utf_traits<char>::decode(next, text.end()));
  }
  return width;
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string csv_text(std::string_view text) {
  std::string cell = needs_formula_guard(text) ? "'" : "";
  cell += text;
  // Semicolons and tabs are quoted too, since some spreadsheets split at them.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos && trim(cell) == cell) return cell;
  boost::replace_all(cell, "\"", "\"\"");
  return '"' + cell + '"';
}

std::string xml_escape(std::string_view text) {
  std::string result(text);
  boost::replace_all(result, "&", "&amp;");
  boost::replace_all(result, "<", "&lt;");
  boost::replace_all(result, ">", "&gt;");
  boost::replace_all(result, "\"", "&quot;");
  // XML has no way to hold these two.
  boost::replace_all(result, "\xEF\xBF\xBE", "\\uFFFE");
  boost::replace_all(result, "\xEF\xBF\xBF", "\\uFFFF");
  return result;
}

}  // namespace baize::command
