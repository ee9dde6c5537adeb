#include "command/bench/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "command/output/text.hpp"

namespace baize::command {
namespace {

struct Percentile {
  double share;
  std::string_view heading;
  std::string_view reply_field;
  std::string_view watcher_field;
};

constexpr std::array<Percentile, 5> kPercentiles{{
    {0.5, "p50", "reply_p50_ms", "watcher_p50_ms"},
    {0.9, "p90", "reply_p90_ms", "watcher_p90_ms"},
    {0.99, "p99", "reply_p99_ms", "watcher_p99_ms"},
    {0.999, "p99.9", "reply_p999_ms", "watcher_p999_ms"},
    {1, "max", "reply_max_ms", "watcher_max_ms"},
}};

Value rounded(double number) { return Value::number(std::round(number * 1000) / 1000); }

Value latency(const Histogram& histogram, double share) {
  return histogram.count() == 0 ? Value() : rounded(histogram.milliseconds(share));
}

// It filled its one core, or its own delays are a good part of the latency.
bool limited_by_generator(const Measurement& measurement) {
  const double delay = measurement.own_delay.milliseconds(0.99);
  return measurement.own_cpu > 0.9 ||
         (delay > 1 && delay > measurement.reply.milliseconds(0.99) / 2);
}

double requests_a_second(const Measurement& measurement) {
  return static_cast<double>(measurement.reply.count()) / measurement.seconds;
}

double chips_a_second(const BenchRun& run) {
  return requests_a_second(run.measurement) * static_cast<double>(run.workload.chips);
}

Record record_of(const BenchRun& run) {
  const Workload& workload = run.workload;
  const Measurement& measured = run.measurement;
  Record record{{"connections", Value::whole(workload.connections)},
                {"tables", Value::whole(run.tables)},
                {"in_flight", workload.rate ? Value() : Value::whole(workload.in_flight)},
                {"rate", workload.rate ? Value::number(*workload.rate) : Value()},
                {"chips", Value::whole(workload.chips)},
                {"watchers", Value::whole(run.watchers)},
                {"seconds", rounded(measured.seconds)},
                {"accepted", Value::whole(measured.reply.count())},
                {"refused", Value::whole(measured.refused)},
                {"unanswered", Value::whole(measured.unanswered)},
                {"unsent", Value::whole(measured.unsent)},
                {"requests_per_second", rounded(requests_a_second(measured))},
                {"chips_per_second", rounded(chips_a_second(run))},
                {"updates", Value::whole(measured.watcher.count())},
                {"missed_updates", Value::whole(measured.missed_updates)},
                {"lost_connections", Value::whole(measured.lost_connections)},
                {"generator_cpu", rounded(measured.own_cpu)},
                {"generator_limited", Value::flag(limited_by_generator(measured))}};
  for (const Percentile& each : kPercentiles) {
    record.push_back({each.reply_field, latency(measured.reply, each.share)});
  }
  for (const Percentile& each : kPercentiles) {
    record.push_back({each.watcher_field, latency(measured.watcher, each.share)});
  }
  return record;
}

void print_latencies(const Output& output, const Measurement& measured) {
  const auto row = [](std::string_view name, const Histogram& histogram) {
    Record record{{"milliseconds", Value::text(name)}};
    for (const Percentile& each : kPercentiles) {
      record.push_back({each.heading, latency(histogram, each.share)});
    }
    return record;
  };
  const Record replies = row("reply", measured.reply);
  Listing listing(output, columns_of(replies));
  listing.add(replies);
  if (measured.watcher.count() > 0) listing.add(row("drop to watcher", measured.watcher));
  listing.finish("");
}

void print_for_people(const Output& output, const BenchRun& run) {
  const Workload& workload = run.workload;
  const Measurement& measured = run.measurement;
  output.stream << fmt::format(
      "{} on {}, {} a request, {}, {}.\n"
      "{} accepted in {:.2f} s: {:.0f} requests and {:.0f} chips a second.\n\n",
      counted(workload.connections, "connection"), counted(run.tables, "table"),
      counted(workload.chips, "chip"),
      workload.rate ? decimal(*workload.rate) + " requests a second"
                    : fmt::format("{} in flight each", workload.in_flight),
      counted(run.watchers, "watcher"), counted(measured.reply.count(), "request"),
      measured.seconds, requests_a_second(measured), chips_a_second(run));
  print_latencies(output, measured);

  output.stream << fmt::format("\nThe generator used {:.0f}% of one core.\n",
                               100 * measured.own_cpu);
  if (limited_by_generator(measured)) {
    output.stream << "It was itself the bottleneck, so the server can do better: give it a free "
                     "core, or run several.\n";
  }
  if (measured.missed_updates > 0) {
    output.stream << fmt::format("Watchers fell behind and missed {}, left out of the latency.\n",
                                 counted(measured.missed_updates, "update"));
  }
  if (measured.lost_connections > 0) {
    output.stream << fmt::format("Lost {}.\n", counted(measured.lost_connections, "connection"));
  }
}

}  // namespace

void print_bench_run(const Output& output, const BenchRun& run) {
  if (output.format == Format::kTable) {
    print_for_people(output, run);
  } else {
    print_result(output, record_of(run), "");
  }
}

std::string shortfall_of(const Measurement& measurement) {
  std::vector<std::string> parts;
  parts.reserve(measurement.refusals.size() + 2);
  for (const auto& [code, kind] : measurement.refusals) {
    parts.push_back(fmt::format("{} refused ({})", counted(kind.count, "request"),
                                client::describe(kind.first)));
  }
  if (measurement.unanswered > 0) {
    parts.push_back(counted(measurement.unanswered, "request") + " not answered in time");
  }
  if (measurement.unsent > 0) {
    parts.push_back(counted(measurement.unsent, "request") + " not sent, as the rate was too high");
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace baize::command
