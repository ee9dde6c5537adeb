#include "command/input/encoding.hpp"

#include <fmt/format.h>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <utility>
#include <vector>

#include "command/failure.hpp"

namespace baize::command {
namespace {

using namespace std::string_view_literals;
namespace utf = boost::locale::utf;

template <typename Unit>
std::string to_utf8(std::string_view bytes, std::endian order) {
  std::vector<Unit> units(bytes.size() / sizeof(Unit));
  for (std::size_t index = 0; index < units.size() * sizeof(Unit); ++index) {
    const std::size_t place = index % sizeof(Unit);
    const std::size_t shift = 8 * (order == std::endian::little ? place : sizeof(Unit) - 1 - place);
    units[index / sizeof(Unit)] |=
        static_cast<Unit>(Unit{static_cast<unsigned char>(bytes[index])} << shift);
  }
  std::string text;
  const auto broken = [&text] {
    return Failure(fmt::format("line {}: the UTF-{} text is damaged or cut short; save it again",
                               1 + std::count(text.begin(), text.end(), '\n'), 8 * sizeof(Unit)));
  };
  for (auto next = units.begin(); next != units.end();) {
    const utf::code_point point = utf::utf_traits<Unit>::decode(next, units.end());
    if (point == utf::illegal || point == utf::incomplete) throw broken();
    utf::utf_traits<char>::encode(point, std::back_inserter(text));
  }
  if (bytes.size() % sizeof(Unit) != 0) throw broken();
  return text;
}

// Digits and separators in UTF-16 leave every other byte zero.
bool has_zeros_at(std::string_view bytes, std::size_t parity) {
  constexpr std::size_t kSampleBytes = 1024;
  const std::size_t units = std::min(bytes.size(), kSampleBytes) / 2;
  std::size_t zeros = 0;
  for (std::size_t unit = 0; unit < units; ++unit) {
    if (bytes[2 * unit + parity] == 0 && bytes[2 * unit + 1 - parity] != 0) ++zeros;
  }
  return 2 * zeros > units;
}

void refuse_binary(std::string_view bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kSignatures = {{
      {"PK\x03\x04", "this is a workbook or a ZIP archive; save its sheet as CSV"},
      {"\xD0\xCF\x11\xE0", "this is an Excel workbook; save its sheet as CSV"},
      {"\x1F\x8B", "this file is compressed with gzip; unpack it first"},
  }};
  for (const auto& [signature, message] : kSignatures) {
    if (bytes.starts_with(signature)) throw Failure(std::string(message));
  }
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  using std::endian;
  refuse_binary(bytes);
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE\0\0"sv))
    return to_utf8<char32_t>(bytes.substr(4), endian::little);
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return to_utf8<char32_t>(bytes.substr(4), endian::big);
  if (bytes.starts_with("\xFF\xFE")) return to_utf8<char16_t>(bytes.substr(2), endian::little);
  if (bytes.starts_with("\xFE\xFF")) return to_utf8<char16_t>(bytes.substr(2), endian::big);
  if (has_zeros_at(bytes, 1)) return to_utf8<char16_t>(bytes, endian::little);
  if (has_zeros_at(bytes, 0)) return to_utf8<char16_t>(bytes, endian::big);
  return std::string(bytes);
}

}  // namespace baize::command
