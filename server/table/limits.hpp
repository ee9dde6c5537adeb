#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/units.hpp"

namespace baize {

// Every integer that a client sees must fit a JavaScript number.
inline constexpr std::uint64_t kMaxValue = (std::uint64_t{1} << 53U) - 1;
// A chip keeps its zone's number in 11 bits.
inline constexpr std::size_t kMaxZones = 2047;
// The denominations must fit a summary together with the zones.
inline constexpr std::size_t kMaxDenominations = 64;
// A century is for ever, and keeps every time well within range.
inline constexpr std::uint32_t kMaxRecordDays = 36'500;

}  // namespace baize

namespace baize::table {

// The limits by which a table judges a command. service/limits.hpp adds the server's other limits.
struct Limits {
  // This bounds a zone's name, an owner, a tag and a key.
  std::size_t text_bytes = 64;
  std::size_t note_bytes = kKibibyte;

  std::size_t chips_per_command = 10'000;
  std::size_t chips_per_player_command = 100;
  // This is in steps of 0.0001. Without it, one huge chip could hide a whole table.
  std::int32_t player_radius = 1'000'000;
  std::size_t chips_per_table = 1'000'000;
  // A drop costs time in step with the visible chips that it meets, so their number is bounded.
  std::size_t crowd = 4'096;
  std::size_t zones_per_table = 1'024;
  // These count the points of one polygon, and of a table's zones and bounds together.
  std::size_t points_per_shape = 1'024;
  std::size_t points_per_table = 16'384;
  // A player who holds more than one of these on a table may not use its reserve. See reserve.hpp.
  std::size_t ordinary_chips = 20'000;
  std::size_t ordinary_value = 1'000'000'000'000;

  std::size_t command_chips(bool of_player) const {
    return of_player ? std::min(chips_per_command, chips_per_player_command) : chips_per_command;
  }
};

}  // namespace baize::table
