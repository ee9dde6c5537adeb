// Times a real server's loading of a full table, beside the engine's dropping of the same chips.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <future>
#include <stdexcept>
#include <string>
#include <vector>

#include "coverage/pile.hpp"
#include "dealer.hpp"
#include "durability/server_process.hpp"
#include "felt.hpp"
#include "stopwatch.hpp"
#include "store/scratch.hpp"

namespace baize::bench {
namespace {

using client::Client;
using Times = std::vector<double>;

constexpr std::size_t kChips = 1'000'000;
constexpr int kRuns = 3;

double percentile(Times times, std::size_t percent) {
  std::sort(times.begin(), times.end());
  return times.at((times.size() - 1) * percent / 100);
}

void print_replies(const char* when, const Times& times) {
  fmt::print("  another table, {}: {} commands, median {:.2f} ms, p99 {:.2f} ms, worst {:.2f} ms\n",
             when, times.size(), percentile(times, 50), percentile(times, 99),
             percentile(times, 100));
}

double time_engine(const std::vector<geometry::Circle>& chips, std::size_t& visible) {
  coverage::Pile pile;
  std::vector<coverage::Transition> transitions;
  const double time = milliseconds_of([&] {
    for (const geometry::Circle& chip : chips) {
      transitions.clear();
      pile.drop(chip, transitions);
    }
  });
  visible = pile.visible().size();
  return time;
}

// From the first request for the table until its reply.
double time_load(const std::string& address, std::size_t visible) {
  Client client(address);
  accepted(client.call(client::ping()));
  v1::Counts counts;
  const double time = milliseconds_of(
      [&] { counts = accepted(client.call(client::get_summary("full"))).summary().counts(); });
  if (counts.exposed() + counts.partial() != visible || counts.covered() != kChips - visible)
    throw std::runtime_error("the loaded table differs from the engine's pile");
  return time;
}

void measure(double side) {
  const store::Scratch scratch(std::filesystem::current_path());
  durability::ServerProcess server(scratch.folder(), {});
  const std::vector<geometry::Circle> chips = scatter(kChips, side, /*seed=*/1);
  server.start();
  {
    Client dealer(server.address(), {.request_timeout = std::chrono::minutes(5)});
    for (const char* table : {"full", "other"}) accepted(dealer.call(client::create_table(table)));
    fill(dealer, "full", chips, 1'000);
  }

  Times engine;
  Times load;
  Times before;
  Times meanwhile;
  std::size_t visible = 0;
  for (int run = 0; run < kRuns; ++run) {
    server.end(SIGKILL);
    engine.push_back(time_engine(chips, visible));
    server.start();
    Client player(server.address());
    const auto bet = [&] { accepted(player.call(client::place("other", {0, 0, 1}))); };
    bet();
    for (int index = 0; index < 300; ++index) before.push_back(milliseconds_of(bet));
    auto loading = std::async(std::launch::async, time_load, server.address(), visible);
    do {
      meanwhile.push_back(milliseconds_of(bet));
    } while (loading.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
    load.push_back(loading.get());
  }

  fmt::print("{} chips on a {} x {} felt, {} visible; the median of {} runs\n", kChips, side, side,
             visible, kRuns);
  fmt::print("  engine {:.0f} ms, load {:.0f} ms: {:.2f} times (the target is at most 2)\n",
             percentile(engine, 50), percentile(load, 50),
             percentile(load, 50) / percentile(engine, 50));
  print_replies("before", before);
  print_replies("meanwhile", meanwhile);
}

}  // namespace
}  // namespace baize::bench

int main() {
  try {
    for (const double side : {20, 100, 2'000}) baize::bench::measure(side);
  } catch (const std::exception& error) {
    fmt::print(stderr, "load-bench: {}\n", error.what());
    return 1;
  }
}
