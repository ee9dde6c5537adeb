// Several clients write to one table over real sockets, while watchers join at random moments.

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "baize/client/client.hpp"
#include "client/local_server.hpp"
#include "client/loopback.hpp"

namespace baize::client {
namespace {

using namespace std::chrono_literals;

constexpr int kWriters = 4;
constexpr int kCommandsEach = 250;
constexpr int kWatchers = 10;
constexpr std::size_t kInFlight = 8;
const Options kOptions{.request_timeout = kPatience, .shortest_pause = 1ms, .longest_pause = 4ms};

// Its commands are refused only for a chip that has gone, which no later copy can find either.
class Writer {
 public:
  Writer(std::string name, std::uint64_t seed) : name_(std::move(name)), random_(seed) {}

  void run(const std::string& address, std::atomic<int>& progress) {
    Client client(address, kOptions);
    for (int index = 0; index < kCommandsEach; ++index) {
      v1::Request request = next_command();
      const int drops = request.change().drops_size();
      client.send(std::move(request), [this, &progress, index, drops](const Result& result) {
        record(index, drops, result);
        ++progress;
      });
      client.run_until([&] { return client.unfinished() < kInFlight; });
    }
    client.run_until([&] { return client.unfinished() == 0; });
  }

  // For each command in the order sent: its update's sequence number, or 0 if it was refused.
  std::vector<std::uint64_t> sequences = std::vector<std::uint64_t>(kCommandsEach);
  int repeated_keys = 0;

 private:
  void record(int index, int drops, const Result& result) {
    if (!result.accepted()) {
      EXPECT_EQ(result.refusal().code(), v1::CODE_CHIP_NOT_FOUND) << describe(result.refusal());
      return;
    }
    sequences.at(index) = result.reply.sequence();
    if (result.reply.repeated_key()) ++repeated_keys;
    for (int drop = 0; drop < drops; ++drop)
      chips_.push_back(result.reply.change().first_id() + drop);
  }

  int below(int bound) { return std::uniform_int_distribution(0, bound - 1)(random_); }
  // A coarse grid, so that chips are often identical, nested or tangent.
  double spot() { return (below(21) - 10) * 0.3; }

  v1::Request next_command() {
    const int kind = below(300);
    if (kind == 0) return remove_all("t");
    if (kind < 4) {
      v1::Filter filter;
      filter.set_owner(name_);
      filter.set_tag(std::to_string(below(3)));
      return remove_matching("t", filter);
    }
    if (kind < 30) return zone_command();
    return change("t", random_edits());
  }

  v1::Request zone_command() {
    if (std::exchange(has_zone_, false) && below(2) == 0) return remove_zones("t", {name_});
    has_zone_ = true;
    const double x = spot();
    const double y = spot();
    const v1::Shape shape = below(2) == 0 ? circle(x, y, 2.1) : rect(x, y, 3, 2.4);
    const int priority = below(3);
    return set_zones("t", {zone(name_, shape, priority, static_cast<v1::Contact>(1 + below(3)))});
  }

  v1::Change random_edits() {
    v1::Change edits;
    std::shuffle(chips_.begin(), chips_.end(), random_);
    if (!chips_.empty() && below(3) == 0) {
      edits.mutable_remove()->add_ids(chips_.back());
      chips_.pop_back();
    }
    if (!chips_.empty() && below(3) == 0) {
      const double x = spot();
      add_move(edits, chips_.back(), x, spot());
    }
    for (int drops = below(4); drops > 0; --drops) {
      add_drop(edits, {.x = spot(),
                       .y = spot(),
                       .radius = 0.3 * (1 + below(4)),
                       .value = static_cast<std::uint64_t>(below(100)),
                       .owner = name_,
                       .tag = std::to_string(below(3))});
    }
    return edits;
  }

  std::string name_;
  std::mt19937_64 random_;
  std::vector<std::uint64_t> chips_;
  bool has_zone_ = false;
};

struct Watcher {
  Watcher(const EventLoop& loop, const std::string& address, bool include_covered)
      : client(loop, address, kOptions),
        mirror(client.watch(
            "t",
            {.on_snapshot = [this](const Mirror&) { ++snapshots; },
             .on_update = [this](const Mirror&, const v1::Update&) { ++updates; },
             .on_ended = [](const v1::Refusal& reason) { ADD_FAILURE() << describe(reason); }},
            {include_covered})) {}

  Client client;
  std::shared_ptr<const Mirror> mirror;
  int snapshots = 0;
  int updates = 0;
};

// One line for each thing that a mirror holds.
using Lines = std::vector<std::string>;

Lines lines_of(const Mirror& mirror) {
  Lines lines{std::to_string(mirror.checksum()), mirror.counts().ShortDebugString()};
  for (const auto& [number, zone] : mirror.zones()) lines.push_back(zone.ShortDebugString());
  for (const auto& [number, total] : mirror.totals()) lines.push_back(total.ShortDebugString());
  for (const v1::Chip& chip : mirror.chips()) lines.push_back(chip.ShortDebugString());
  return lines;
}

Lines query_lines(Client& client, bool include_covered) {
  const v1::Summary summary = client.call(get_summary("t")).reply.summary();
  Lines lines{std::to_string(summary.checksum()), summary.counts().ShortDebugString()};
  for (const v1::Zone& zone : summary.zones()) lines.push_back(zone.ShortDebugString());
  for (const v1::ZoneTotal& total : summary.totals()) lines.push_back(total.ShortDebugString());
  client.call_paged(list_chips("t"), [&](const v1::Reply& page) {
    for (const v1::Chip& chip : page.chips().chips()) {
      if (include_covered || chip.state() != v1::STATE_COVERED) {
        lines.push_back(chip.ShortDebugString());
      }
    }
  });
  return lines;
}

class Crowd : public testing::TestWithParam<std::uint64_t> {
 protected:
  // Writers and watchers connect to `address`. The judge goes straight to the server.
  void play(const LocalServer& server, const std::string& address) {
    Client judge(loop, server.address());
    ASSERT_TRUE(judge.call(create_table("t", {zone("felt", rect(-2, -2, 4, 4))})).accepted());
    write_and_join(address);
    const std::uint64_t last = judge.call(get_summary("t")).reply.sequence();
    expect_each_command_once(last);

    for (const Watcher& watcher : watchers) {
      const Mirror& mirror = *watcher.mirror;
      ASSERT_TRUE(loop.run_until([&] { return mirror.sequence() == last; }, kPatience));
      EXPECT_EQ(lines_of(mirror), query_lines(judge, mirror.includes_covered()));
      // A new snapshot would hide a wrong update.
      EXPECT_EQ(mirror.mismatches(), 0U);
      snapshots += watcher.snapshots;
      updates += watcher.updates;
    }
    EXPECT_GT(updates, 0);
    // A stopping server waits for its clients to hang up.
    watchers.clear();
  }

  void write_and_join(const std::string& address) {
    std::atomic<int> progress = 0;
    std::vector<std::jthread> threads;
    for (int index = 0; index < kWriters; ++index) {
      Writer& writer = writers.emplace_back("writer " + std::to_string(index), random());
      threads.emplace_back([&writer, &address, &progress] { writer.run(address, progress); });
    }
    constexpr int kAll = kWriters * kCommandsEach;
    for (int index = 0; index < kWatchers; ++index) {
      constexpr int kStride = kAll / kWatchers;
      const int moment = index * kStride + static_cast<int>(random() % kStride);
      while (progress < moment) loop.run_for(100us);
      watchers.emplace_back(loop, address, index % 2 == 0);
    }
    while (progress < kAll) loop.run_for(1ms);
  }

  // Every update after the table's creation belongs to exactly one accepted command.
  void expect_each_command_once(std::uint64_t last) {
    std::vector<std::uint64_t> accepted;
    for (Writer& writer : writers) {
      std::erase(writer.sequences, 0);
      EXPECT_TRUE(std::is_sorted(writer.sequences.begin(), writer.sequences.end()));
      accepted.insert(accepted.end(), writer.sequences.begin(), writer.sequences.end());
      repeated_keys += writer.repeated_keys;
    }
    std::sort(accepted.begin(), accepted.end());
    std::vector<std::uint64_t> expected(last - 1);
    std::iota(expected.begin(), expected.end(), 2);
    EXPECT_EQ(accepted, expected);
    EXPECT_GT(accepted.size(), kWriters * kCommandsEach / 4);
  }

  std::mt19937_64 random{GetParam()};
  EventLoop loop;
  std::deque<Writer> writers;
  std::deque<Watcher> watchers;
  int snapshots = 0;
  int updates = 0;
  int repeated_keys = 0;
};

constexpr std::size_t kTinyHistoryBytes = 2000;

TEST_P(Crowd, MirrorsEqualTheTable) {
  const LocalServer server;
  play(server, server.address());
  EXPECT_EQ(snapshots, kWatchers);
}

TEST_P(Crowd, MirrorsEqualTheTableWithATinyHistory) {
  const LocalServer server(kTinyHistoryBytes);
  play(server, server.address());
  EXPECT_GT(snapshots, kWatchers);
}

TEST_P(Crowd, CutConnectionsLoseAndRepeatNothing) {
  const LocalServer server;
  const CuttingProxy proxy(server.port(), GetParam());
  play(server, proxy.address());
  EXPECT_GT(proxy.cuts(), 0);
  EXPECT_GT(repeated_keys, 0);
  EXPECT_EQ(snapshots, kWatchers) << "a watch did not resume from its cursor";
}

TEST_P(Crowd, CutConnectionsLoseAndRepeatNothingWithATinyHistory) {
  const LocalServer server(kTinyHistoryBytes);
  const CuttingProxy proxy(server.port(), GetParam());
  play(server, proxy.address());
  EXPECT_GT(snapshots, kWatchers);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Crowd, testing::Values(1, 2, 3));

}  // namespace
}  // namespace baize::client
