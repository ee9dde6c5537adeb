// Follows a real server's file size and start-up time while one table is filled and cleared.

#include <fmt/core.h>

#include <csignal>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "dealer.hpp"
#include "durability/server_process.hpp"
#include "felt.hpp"
#include "stopwatch.hpp"
#include "store/scratch.hpp"

namespace baize::bench {
namespace {

constexpr std::size_t kChips = 20'000;
constexpr std::size_t kRounds = 500;
constexpr std::size_t kRoundsPerLine = 50;

double mebibytes(const std::string& file) {
  return static_cast<double>(std::filesystem::file_size(file)) / (1 << 20);
}

void measure() {
  const store::Scratch scratch(std::filesystem::current_path());
  durability::ServerProcess server(scratch.folder(), {});
  server.start();
  client::Client dealer(server.address());
  accepted(dealer.call(client::create_table("t")));

  fmt::print(
      "Rounds of {} chips, 20 a command. Start-up is from launch, after kill -9, until the\n"
      "full table answers.\n\n{:>6} {:>13} {:>9} {:>8} {:>12}\n",
      kChips, "round", "chips so far", "file MiB", "log MiB", "start-up ms");
  for (std::size_t round = 1; round <= kRounds; ++round) {
    accepted(dealer.call(client::remove_all("t")));
    fill(dealer, "t", scatter(kChips, 20, /*seed=*/round), 20);
    if (round % kRoundsPerLine != 0) continue;

    server.end(SIGKILL);
    const double file = mebibytes(server.store());
    const double log = mebibytes(server.store().string() + "-wal");
    v1::Counts counts;
    const double start_up = milliseconds_of([&] {
      server.start();
      client::Client first(server.address());
      counts = accepted(first.call(client::get_summary("t"))).summary().counts();
    });
    if (counts.exposed() + counts.partial() + counts.covered() != kChips)
      throw std::runtime_error("the table came back with other chips");
    fmt::print("{:>6} {:>13} {:>9.2f} {:>8.2f} {:>12.0f}\n", round, round * kChips, file, log,
               start_up);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace baize::bench

int main() {
  try {
    baize::bench::measure();
  } catch (const std::exception& error) {
    fmt::print(stderr, "journal-bench: {}\n", error.what());
    return 1;
  }
}
