#pragma once

#include <cstdint>

namespace baize::wire {

// What the checksum covers of a visible chip. Lengths are in steps of 0.0001.
struct ChipDigest {
  std::uint64_t id = 0;
  std::uint64_t z = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t radius = 0;
  std::uint64_t value = 0;
  std::uint32_t state = 0;
  std::uint32_t zone = 0;
};

// A table's checksum is the wrapping sum of this over its visible chips, as watch.proto defines it.
constexpr std::uint32_t chip_hash(const ChipDigest& chip) {
  std::uint32_t hash = 0x811C9DC5U;
  const auto mix = [&hash](auto... words) {
    ((hash = (hash ^ static_cast<std::uint32_t>(words)) * 0x9E3779B1U, hash ^= hash >> 15U), ...);
  };
  mix(chip.id, chip.z, chip.x, chip.y, chip.radius, chip.value, chip.state, chip.zone);
  return hash;
}

}  // namespace baize::wire
