// Usage: hall-clients HOST:PORT RATE SECONDS
// The dropping client and the timed watchers of the table "hall". It answers each line of input
// with one of JSON: "watch" adds a watcher, and any other runs the load.

#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <iostream>
#include <string>

#include "command/bench/load.hpp"

namespace {

void obey(const std::string& address, double rate, double seconds) {
  using baize::client::Client;
  using baize::client::EventLoop;
  baize::command::Load load(
      {.connections = 1, .rate = rate, .seconds = seconds}, {"hall"},
      [&address](const EventLoop& loop) { return Client(loop, address); }, [] { return false; });
  for (std::string line; std::getline(std::cin, line); std::fflush(stdout)) {
    if (line == "watch") {
      load.add_watcher();
      load.get_ready();
      fmt::print("{{}}\n");
    } else {
      const baize::command::Measurement run = load.run();
      fmt::print("{{\"accepted\": {}, \"updates\": {}, \"p50\": {}, \"p99\": {}}}\n",
                 run.reply.count(), run.watcher.count(), run.watcher.milliseconds(0.5),
                 run.watcher.milliseconds(0.99));
    }
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) return 2;
  obey(words[1], std::stod(words[2]), std::stod(words[3]));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "hall-clients: {}\n", error.what());
  return 1;
}
