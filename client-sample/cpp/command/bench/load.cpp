#include "command/bench/load.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>
#include <thread>
#include <utility>

#include "command/failure.hpp"

namespace baize::command {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;
// A drop's note says when it was due, in microseconds since the start. This holds the longest run.
using NoteTime = std::uint32_t;

constexpr double kFeltSide = 20;
constexpr std::uint64_t kChipValue = 25;

constexpr auto kTick = 50ms;
constexpr auto kTimeToConnect = 30s;
constexpr auto kTimeToDrain = 10s;
constexpr auto kTimeToDrainWhenStopped = 2s;
// The loop's waits end on whole milliseconds, so the last stretch is slept in short naps.
constexpr auto kLastStretch = 1500us;
constexpr auto kNap = 100us;

// Bounds the memory of a fixed rate that the server cannot keep up with.
constexpr std::size_t kMaxUnfinishedChips = 100'000;
// Replies get their turn after this many, however far behind the sending is.
constexpr std::size_t kChipsInATurn = 1'000;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

Load::Load(const Workload& workload, const std::vector<std::string>& tables, Connect connect,
           Stop stop)
    : workload_(workload), connect_(std::move(connect)), stop_(std::move(stop)) {
  tables_.reserve(tables.size());
  for (const std::string& name : tables) tables_.push_back({name});
  senders_.reserve(workload.connections);
  for (std::size_t index = 0; index < workload.connections; ++index) {
    senders_.push_back({open(), "player-" + std::to_string(index), index % tables.size()});
  }
}

client::Client Load::open() {
  ++starting_;
  client::Client client = connect_(loop_);
  struct History {
    bool ever_connected = false;
    bool connected = false;
  };
  client.on_connection([this, history = std::make_shared<History>()](client::ConnectionState state,
                                                                     const v1::Refusal& reason) {
    if (state == client::ConnectionState::kConnected) {
      history->connected = true;
      if (!std::exchange(history->ever_connected, true)) --starting_;
    } else if (state != client::ConnectionState::kConnecting) {
      if (!fault_) fault_ = reason;
      if (std::exchange(history->connected, false)) ++measurement_.lost_connections;
    }
  });
  return client;
}

void Load::add_watcher() {
  const Table& table = tables_[watchers_.size() % tables_.size()];
  Watcher& watcher = watchers_.emplace_back(Watcher{open(), &table});
  ++starting_;
  client::WatchHandlers handlers;
  handlers.on_caught_up = [this, first = true](const client::Mirror&) mutable {
    if (std::exchange(first, false)) --starting_;
  };
  handlers.on_update = [this](const client::Mirror&, const v1::Update& update) {
    NoteTime due = 0;
    if (update.note().size() != sizeof due) return;
    std::memcpy(&due, update.note().data(), sizeof due);
    measurement_.watcher.add(Clock::now() - start_ - std::chrono::microseconds(due));
  };
  handlers.on_ended = [this](const v1::Refusal& reason) {
    if (!fault_) fault_ = reason;
  };
  watcher.mirror = watcher.client.watch(table.name, std::move(handlers));
}

void Load::get_ready() {
  const Clock::time_point deadline = Clock::now() + kTimeToConnect;
  while (!loop_.run_until([this] { return starting_ == 0 || fault_; }, kTick)) {
    if (stop_()) throw Failure("interrupted before the load began");
    if (Clock::now() > deadline) throw Failure("the server did not take every connection in time");
  }
  if (fault_) throw Failure("cannot make every connection: " + client::describe(*fault_));
}

Measurement Load::run() {
  most_table_chips_ = senders_.front().client.welcome().limits().chips_per_table();
  measurement_ = {};
  for (Table& table : tables_) table.accepted = 0;
  const double cpu_before = cpu_seconds();
  start_ = last_reply_ = Clock::now();
  end_ = start_ + std::chrono::duration_cast<Clock::duration>(Seconds(workload_.seconds));
  if (workload_.rate) {
    keep_rate(*workload_.rate);
  } else {
    keep_in_flight();
  }
  measurement_.own_cpu = (cpu_seconds() - cpu_before) / Seconds(Clock::now() - start_).count();
  end_ = std::min(end_, Clock::now());
  drain();

  measurement_.seconds = Seconds(std::max(end_, last_reply_) - start_).count();
  measurement_.unanswered += unfinished_;
  std::uint64_t updates = 0;
  for (const Watcher& watcher : watchers_) updates += watcher.table->accepted;
  measurement_.missed_updates = updates - std::min(updates, measurement_.watcher.count());
  return measurement_;
}

void Load::send(std::size_t sender, Clock::time_point due) {
  Sender& from = senders_[sender];
  Table& table = tables_[from.next_table];
  from.next_table += senders_.size();
  if (from.next_table >= tables_.size()) from.next_table = sender % tables_.size();

  v1::Request request = client::change(table.name);
  v1::Change& change = *request.mutable_change();
  const std::size_t chips = workload_.chips;
  // The second share of room is for a later clearing request, which may overtake this one.
  const bool clears = table.since_clear + chips > workload_.clear_at ||
                      table.sent - table.gone + 2 * chips > most_table_chips_;
  if (clears) change.mutable_remove()->set_all(true);
  table.since_clear = (clears ? 0 : table.since_clear) + chips;
  table.sent += chips;
  std::uniform_real_distribution<double> spot(0, kFeltSide);
  for (std::size_t chip = 0; chip < chips; ++chip) {
    client::add_drop(change, {spot(random_), spot(random_), 1, kChipValue, from.owner});
  }
  if (!watchers_.empty()) {
    const auto since_start = static_cast<NoteTime>((due - start_) / 1us);
    request.mutable_note()->resize(sizeof since_start);
    std::memcpy(request.mutable_note()->data(), &since_start, sizeof since_start);
  }

  ++unfinished_;
  const std::uint64_t swept = clears ? table.ended : 0;
  from.client.send(
      std::move(request), [this, sender, &table, due, swept](const client::Result& result) {
        count(table, result, due);
        if (result.accepted()) table.gone = std::max(table.gone, swept);
        const bool open = senders_[sender].client.state() != client::ConnectionState::kClosed;
        if (!workload_.rate && open && last_reply_ < end_) send(sender, last_reply_);
      });
}

void Load::count(Table& table, const client::Result& result, Clock::time_point due) {
  last_reply_ = Clock::now();
  --unfinished_;
  table.ended += workload_.chips;
  if (result.accepted()) {
    measurement_.reply.add(last_reply_ - due);
    ++table.accepted;
    table.sequence = std::max(table.sequence, result.reply.sequence());
  } else if (result.outcome == client::Outcome::kRefused) {
    ++measurement_.refused;
    Measurement::Refusals& kind = measurement_.refusals[result.refusal().code()];
    if (kind.count++ == 0) kind.first = result.refusal();
  } else {
    ++measurement_.unanswered;
  }
}

void Load::keep_in_flight() {
  for (std::size_t sender = 0; sender < senders_.size(); ++sender) {
    for (std::size_t slot = 0; slot < workload_.in_flight; ++slot) send(sender, start_);
  }
  while (Clock::now() < end_ && !stop_()) {
    loop_.run_for(std::min<Clock::duration>(kTick, end_ - Clock::now()));
  }
}

void Load::keep_rate(double rate) {
  const auto total = static_cast<std::uint64_t>(std::ceil(workload_.seconds * rate));
  const auto due_of = [this, rate](std::uint64_t request) {
    return start_ + std::chrono::duration_cast<Clock::duration>(
                        Seconds(static_cast<double>(request) / rate));
  };
  const std::size_t most_unfinished =
      std::max(senders_.size(), kMaxUnfinishedChips / workload_.chips);
  std::uint64_t next = 0;
  // Until then, any delay was the server's.
  Clock::time_point held_until = start_;
  for (bool over = false; !over;) {
    const Clock::time_point now = Clock::now();
    over = now >= end_ || stop_();
    const auto is_due = [&] { return next < total && due_of(next) <= now; };
    for (std::size_t chips = 0; chips < kChipsInATurn && is_due() && unfinished_ < most_unfinished;
         chips += workload_.chips, ++next) {
      measurement_.own_delay.add(now - std::max(due_of(next), held_until));
      send(next % senders_.size(), due_of(next));
    }
    if (over) {
      const auto due = static_cast<std::uint64_t>(Seconds(now - start_).count() * rate);
      measurement_.unsent = std::max(next, std::min(total, due)) - next;
    } else if (unfinished_ >= most_unfinished) {
      loop_.run_until([&] { return unfinished_ < most_unfinished; }, kTick);
      held_until = Clock::now();
    } else {
      idle_until(std::min({due_of(next), end_, now + kTick}));
    }
  }
}

void Load::idle_until(Clock::time_point time) {
  for (;;) {
    loop_.poll();
    const Clock::duration left = time - Clock::now();
    if (left <= 0s) return;
    if (left > kLastStretch) {
      loop_.run_for(left - kLastStretch);
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>(left, kNap));
    }
  }
}

void Load::drain() {
  std::size_t current = 0;
  const auto done = [this, &current] {
    if (unfinished_ > 0) return false;
    while (current < watchers_.size() &&
           watchers_[current].mirror->sequence() >= watchers_[current].table->sequence) {
      ++current;
    }
    return current == watchers_.size();
  };
  while (!loop_.run_until(done, kTick)) {
    if (Clock::now() - end_ > (stop_() ? kTimeToDrainWhenStopped : kTimeToDrain)) return;
  }
}

}  // namespace baize::command
