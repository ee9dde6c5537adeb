#pragma once

#include <cstddef>
#include <string>

#include "command/bench/load.hpp"
#include "command/output/listing.hpp"

namespace baize::command {

struct BenchRun {
  Workload workload;
  std::size_t tables = 0;
  std::size_t watchers = 0;
  Measurement measurement{};
};

void print_bench_run(const Output& output, const BenchRun& run);

// One line on the requests that were not accepted, or nothing if all were.
std::string shortfall_of(const Measurement& measurement);

}  // namespace baize::command
