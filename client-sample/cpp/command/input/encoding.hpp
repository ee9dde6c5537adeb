#pragma once

#include <string>
#include <string_view>

namespace baize::command {

// The text of a file, with no byte-order mark. UTF-16 and UTF-32 become UTF-8. Other bytes pass
// unchecked, so that a stray one matters only in a cell that is used. Throws Failure for a
// workbook, an archive or a broken UTF-16 or UTF-32 file.
std::string decode_text(std::string_view bytes);

}  // namespace baize::command
