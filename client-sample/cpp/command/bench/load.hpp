#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "baize/client/client.hpp"
#include "command/bench/histogram.hpp"

namespace baize::command {

// Chips of radius 1 fall at random on a 20 x 20 felt.
struct Workload {
  // Those that drop chips.
  std::size_t connections = 8;
  // For each connection, unless there is a rate.
  std::size_t in_flight = 16;
  // Requests a second over all connections, however the server keeps up.
  std::optional<double> rate{};
  std::size_t chips = 1;
  // A table is cleared before it would hold more.
  std::size_t clear_at = 100'000;
  double seconds = 10;
  // This goes in the tables' settings.
  std::size_t record_days = 0;
};

// Latencies count from the moment at which a request was meant to be sent.
struct Measurement {
  struct Refusals {
    std::uint64_t count = 0;
    v1::Refusal first;
  };

  // From the first request to the last reply, and at least the time of sending.
  double seconds = 0;
  // One entry for each accepted request.
  Histogram reply;
  // One entry for each update at each watcher.
  Histogram watcher;
  std::map<v1::Code, Refusals> refusals;
  std::uint64_t refused = 0;
  std::uint64_t unanswered = 0;
  // Due at the fixed rate, and still held back at the end.
  std::uint64_t unsent = 0;
  // Updates that a watcher got as a snapshot, or not at all.
  std::uint64_t missed_updates = 0;
  std::uint64_t lost_connections = 0;

  // The share of one core that making the load took.
  double own_cpu = 0;
  // How late requests left by the generator's own fault.
  Histogram own_delay;
};

// Drops chips on existing tables through many clients, on the calling thread.
class Load {
 public:
  using Connect = std::function<client::Client(const client::EventLoop&)>;
  using Stop = std::function<bool()>;

  // `stop` is asked often, and ends any wait early.
  Load(const Workload& workload, const std::vector<std::string>& tables, Connect connect,
       Stop stop);
  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;

  // Adds a connection that watches the next table in turn.
  void add_watcher();
  // Waits until every connection is made and every watcher has caught up. Throws Failure.
  void get_ready();
  // Call it when ready, and again only if no request was left unanswered.
  Measurement run();

 private:
  using Clock = std::chrono::steady_clock;

  struct Table {
    std::string name;
    std::uint64_t accepted = 0;
    std::uint64_t sequence = 0;
    // In chips. `gone` have surely been cleared, in whatever order the server takes connections.
    std::uint64_t sent = 0;
    std::uint64_t ended = 0;
    std::uint64_t gone = 0;
    std::uint64_t since_clear = 0;
  };

  struct Sender {
    client::Client client;
    std::string owner;
    std::size_t next_table = 0;
  };

  struct Watcher {
    client::Client client;
    const Table* table = nullptr;
    std::shared_ptr<const client::Mirror> mirror{};
  };

  client::Client open();
  void send(std::size_t sender, Clock::time_point due);
  void count(Table& table, const client::Result& result, Clock::time_point due);
  void keep_in_flight();
  void keep_rate(double rate);
  void idle_until(Clock::time_point time);
  void drain();

  Workload workload_;
  Connect connect_;
  Stop stop_;
  client::EventLoop loop_;
  std::vector<Table> tables_;
  std::vector<Sender> senders_;
  std::deque<Watcher> watchers_;
  std::mt19937_64 random_{1};

  // Connections and watches that are not yet ready, and the first that failed.
  std::size_t starting_ = 0;
  std::optional<v1::Refusal> fault_;
  std::uint64_t most_table_chips_ = 0;
  std::size_t unfinished_ = 0;
  Clock::time_point start_;
  Clock::time_point end_;
  Clock::time_point last_reply_;
  Measurement measurement_;
};

}  // namespace baize::command
