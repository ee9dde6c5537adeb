#pragma once

#include <algorithm>
#include <cstddef>

#include "base/units.hpp"
#include "table/limits.hpp"

namespace baize {

// A table's name is short, because it stands in logs and in the store's index.
inline constexpr std::size_t kTableNameBytes = 64;
// This bounds the encoding of a zone, a total or a chip, apart from its texts and contacts.
inline constexpr std::size_t kRowBytes = 96;

}  // namespace baize

namespace baize::codec {

// A table's limits, and those on the size of messages.
struct Limits : table::Limits {
  // A frame holds a full command whose chips all have the longest owner and tag.
  std::size_t frame_bytes = 2 * kMebibyte;
  // This counts the entries of a page.
  std::size_t page_size = 10'000;

  // A page ends once it is this large, which leaves room in its frame for one more entry and for
  // the zones.
  std::size_t page_bytes() const { return frame_bytes / 4; }
  // A pack holds updates that are estimated at this much at most, so it always fits a frame.
  std::size_t pack_bytes() const { return frame_bytes / 3; }
  // This bounds the encoding of one owner's total in one zone.
  std::size_t total_row_bytes() const { return kRowBytes / 2 + 2 * text_bytes; }
  // A round's result is at most 1 KiB, and must fit a summary beside the zones and a page of chips.
  std::size_t result_bytes() const { return std::min(kKibibyte, frame_bytes / 8); }
  // A reply has room for this many of those rows.
  std::size_t rows_per_frame() const { return frame_bytes / total_row_bytes() - 1; }
};

}  // namespace baize::codec
