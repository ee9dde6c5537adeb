#pragma once

// Small tables in protobuf's text format.

#include <cstdint>
#include <initializer_list>
#include <string>

#include "baize/v1/table.pb.h"
#include "baize/wire/checksum.hpp"

namespace baize::client {

// A chip of radius 0.7 and value 5 at (-0.1, 0.3), which no double holds exactly.
struct Sketch {
  std::uint64_t id = 0;
  std::uint64_t z = 0;
  v1::State state = v1::STATE_EXPOSED;
  std::uint32_t zone = 0;

  [[nodiscard]] std::string as(const std::string& field) const {
    return " " + field + " { id: " + std::to_string(id) + " z: " + std::to_string(z) +
           " x: -0.1 y: 0.3 radius: 0.7 value: 5 state: " + v1::State_Name(state) +
           " zone: " + std::to_string(zone) + " } ";
  }
};

// The counts and checksum of a table that holds these chips.
inline std::string tally(std::initializer_list<Sketch> chips) {
  v1::Counts counts;
  std::uint32_t checksum = 0;
  for (const Sketch& chip : chips) {
    if (chip.state == v1::STATE_COVERED) {
      counts.set_covered(counts.covered() + 1);
      continue;
    }
    if (chip.state == v1::STATE_EXPOSED) counts.set_exposed(counts.exposed() + 1);
    if (chip.state == v1::STATE_PARTIAL) counts.set_partial(counts.partial() + 1);
    checksum += wire::chip_hash(
        {chip.id, chip.z, -1000, 3000, 7000, 5, static_cast<std::uint32_t>(chip.state), chip.zone});
  }
  return " counts { " + counts.ShortDebugString() + " } checksum: " + std::to_string(checksum) +
         " ";
}

// Table "t" whole, at epoch 7 and sequence 10.
inline std::string snapshot_of(std::initializer_list<Sketch> chips, const std::string& zones = "") {
  std::string text = "table: 't' epoch: 7 sequence: 10 last: true";
  text += " summary {" + tally(chips) + zones + "}";
  for (const Sketch& chip : chips) text += chip.as("chips");
  return text;
}

}  // namespace baize::client
