#include "command/bench/bench.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <exception>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "command/bench/load.hpp"
#include "command/bench/report.hpp"
#include "command/commands/commands.hpp"
#include "command/output/text.hpp"
#include "command/process.hpp"

namespace baize::command {
namespace {

constexpr std::size_t kMaxConnections = 100'000;
constexpr std::size_t kMaxTables = 100'000;
constexpr std::size_t kMaxInFlight = 1'000;
constexpr std::size_t kMaxChips = 1'000'000'000;
// They all wait in this program's memory.
constexpr std::size_t kMaxChipsInFlight = 2'000'000;

std::size_t count_of(const Arguments& arguments, std::string_view name, std::size_t otherwise,
                     std::size_t least, std::size_t most) {
  const Word* word = arguments.find(name);
  if (word == nullptr) return otherwise;
  const double number = word->number();
  if (number < static_cast<double>(least) || number > static_cast<double>(most) ||
      number != static_cast<double>(static_cast<std::size_t>(number))) {
    word->refuse(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::size_t>(number);
}

double amount_of(const Word& word, double least, double most) {
  const double number = word.number();
  if (number < least || number > most) {
    word.refuse(fmt::format("from {} to {}", decimal(least), decimal(most)));
  }
  return number;
}

BenchRun plan_of(const Arguments& arguments) {
  Workload load;
  load.connections = count_of(arguments, "--connections", load.connections, 1, kMaxConnections);
  load.in_flight = count_of(arguments, "--in-flight", load.in_flight, 1, kMaxInFlight);
  load.chips = count_of(arguments, "--chips", load.chips, 1, kMaxChipsInFlight);
  load.clear_at = count_of(arguments, "--clear-at", load.clear_at, 1, kMaxChips);
  load.record_days = count_of(arguments, "--record-days", 0, 0, 36'500);
  if (const Word* word = arguments.find("--seconds")) load.seconds = amount_of(*word, 0.1, 3600);
  if (const Word* word = arguments.find("--rate")) {
    if (arguments.has("--in-flight")) throw UsageError("give --in-flight or --rate, not both");
    load.rate = amount_of(*word, 0.1, 10'000'000);
  }
  if (load.connections * (load.rate ? 1 : load.in_flight) * load.chips > kMaxChipsInFlight) {
    throw UsageError(
        fmt::format("more than {} chips would be in flight: lower --connections, --in-flight or "
                    "--chips",
                    kMaxChipsInFlight));
  }
  return {load, count_of(arguments, "--tables", load.connections, 1, kMaxTables),
          count_of(arguments, "--watchers", 0, 0, kMaxConnections)};
}

void allow_sockets(std::size_t sockets) {
  constexpr std::size_t kOtherFiles = 32;
  const rlim_t needed = sockets + kOtherFiles;
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= needed) return;
  files.rlim_cur = needed;
  if (setrlimit(RLIMIT_NOFILE, &files) == 0) return;
  throw Failure(fmt::format("{} need {} open files, and `ulimit -Hn` allows {}",
                            counted(sockets, "connection"), needed, files.rlim_max));
}

// Tables under names that no one else has.
class ScratchTables {
 public:
  explicit ScratchTables(Connection& server) : server_(server) {
    std::random_device random;
    prefix_ = fmt::format("bench-{:08x}{:08x}-", random(), random());
  }

  const std::vector<std::string>& names() const { return names_; }

  void create(std::size_t count, std::size_t record_days) {
    v1::Settings settings;
    settings.set_record_days(static_cast<std::uint32_t>(record_days));
    std::vector<std::string> wanted(count);
    for (std::size_t index = 0; index < count; ++index) {
      wanted[index] = prefix_ + std::to_string(index + 1);
    }
    std::string fault;
    for_each(
        wanted, [&](const std::string& name) { return client::create_table(name, {}, settings); },
        [&](const std::string& name, const client::Result& result) {
          if (result.accepted() || result.outcome == client::Outcome::kUnknown) {
            names_.push_back(name);
          }
          if (!result.accepted() && fault.empty()) fault = server_.explain(result.refusal());
        });
    if (!fault.empty()) throw Failure("cannot make the tables: " + fault);
  }

  // Says what is left behind, if anything.
  std::string erase() {
    std::size_t left = 0;
    std::string fault;
    for_each(
        names_, [](const std::string& name) { return client::delete_table(name); },
        [&](const std::string&, const client::Result& result) {
          if (result.accepted() || result.refusal().code() == v1::CODE_TABLE_NOT_FOUND) return;
          if (left++ == 0) fault = server_.explain(result.refusal());
        });
    if (left == 0) return "";
    return fmt::format("could not delete {} named {}N: {}", counted(left, "table"), prefix_, fault);
  }

 private:
  template <typename Make, typename Take>
  void for_each(const std::vector<std::string>& names, Make make, Take take) {
    std::size_t waiting = names.size();
    for (const std::string& name : names) {
      server_.client().send(make(name), [&take, &waiting, &name](const client::Result& result) {
        take(name, result);
        --waiting;
      });
    }
    server_.wait([&waiting] { return waiting == 0; });
  }

  Connection& server_;
  std::string prefix_;
  std::vector<std::string> names_;
};

void check_fits(const Workload& workload, const v1::Limits& limits) {
  const std::size_t most = std::min(limits.chips_per_command(), limits.chips_per_table());
  if (workload.chips <= most) return;
  throw Failure(fmt::format("--chips is {}, and this server takes at most {} in a request",
                            workload.chips, most));
}

Measurement measure(const BenchRun& run, const ScratchTables& tables, const Connection& server) {
  Load load(
      run.workload, tables.names(),
      [&server](const client::EventLoop& loop) { return server.another_client(loop); },
      stop_requested);
  // A few at a time, which any server's queue of new connections holds.
  constexpr std::size_t kJoiningAtOnce = 100;
  for (std::size_t watcher = 0; watcher < run.watchers; ++watcher) {
    if (watcher % kJoiningAtOnce == 0) load.get_ready();
    load.add_watcher();
  }
  load.get_ready();
  StatusLine status;
  status.show(fmt::format("Measuring for {} s; Ctrl-C ends it early", run.workload.seconds));
  return load.run();
}

void bench(const Arguments& arguments, Context& context) {
  BenchRun run = plan_of(arguments);
  allow_sockets(run.workload.connections + run.watchers);
  context.server.call(client::ping());
  check_fits(run.workload, context.server.client().welcome().limits());

  catch_stop_signals();
  ScratchTables tables(context.server);
  bool measured = false;
  std::string faults;
  try {
    tables.create(run.tables, run.workload.record_days);
    run.measurement = measure(run, tables, context.server);
    measured = true;
    faults = shortfall_of(run.measurement);
  } catch (const std::exception& error) {
    faults = error.what();
  }
  const std::string leftovers = tables.erase();
  if (measured) print_bench_run(context.output, run);
  context.output.stream.flush();
  faults += (faults.empty() || leftovers.empty() ? "" : "; ") + leftovers;
  if (!faults.empty()) throw Failure(faults);
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Load the server on tables of its own, and measure throughput and latency",
          {option("--connections", "N", "Connections that drop chips [8]"),
           option("--tables", "N", "Tables to make, and to delete afterwards [one a connection]"),
           option("--in-flight", "N", "Unanswered requests to keep on each connection [16]"),
           option("--rate", "R", "In place of that: requests a second, over all connections"),
           option("--chips", "N", "Chips in a request [1]"),
           option("--watchers", "N", "More connections, each watching one of the tables [0]"),
           option("--clear-at", "N", "Clear a table when it holds this many chips [100000]"),
           option("--record-days", "N", "Keep the bets on record, even after the run [0]"),
           option("--seconds", "S", "How long to send [10]")},
          {"baize bench", "baize bench --connections 64 --in-flight 16 --format json",
           "baize bench --tables 1 --rate 500 --watchers 100 --seconds 30"},
          bench};
}

}  // namespace baize::command
