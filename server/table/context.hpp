#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "base/units.hpp"
#include "base/work_meter.hpp"
#include "table/limits.hpp"

namespace baize::table {

// This is Knuth's MMIX generator. It only scatters chips, and its state is just eight bytes.
using Random =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

// Everything that the check of a command needs, apart from the table and the command.
struct Context {
  const Limits& limits;
  // This is the time on the wall clock.
  Milliseconds time;
  Random& random;
  // The check counts its own work here, and the work that running the command will take. It refuses
  // a command that passes the cap.
  WorkMeter& work;
  // This is the subject of the player who sent the command, or null if a dealer did.
  const std::string* player = nullptr;
  // The change is to list what it does to each stake, for the round's record.
  bool lists_deltas = false;
};

}  // namespace baize::table
