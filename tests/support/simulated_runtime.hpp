#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "service/runtime.hpp"

namespace baize::tests {

inline constexpr Milliseconds kNever = std::numeric_limits<Milliseconds>::max();

// Strands, time and chance on one thread. Nothing runs and no time passes until the test says so,
// and the seed alone decides which strand goes next.
class SimulatedRuntime : public service::Runtime {
 public:
  // The wall time at steady time 0.
  static constexpr Milliseconds kStart = 1'700'000'000'000;

  explicit SimulatedRuntime(std::uint64_t seed);
  ~SimulatedRuntime() override;

  Milliseconds wall_time() override { return kStart + now_ + skipped_; }
  Milliseconds steady_time() override { return now_; }
  std::uint64_t random() override { return bits_(); }
  std::shared_ptr<service::Strand> make_strand() override;
  service::Strand& store_strand() override;
  service::Strand& reader_strand() override;
  void post_long(service::Task task) override;

  // Runs one task. Gives false if none is ready.
  bool step();
  // Runs tasks until none is ready.
  void settle();
  // Lets time pass, and runs each timer at its time.
  void pass(Milliseconds duration);
  Milliseconds next_timer() const { return timers_.empty() ? kNever : timers_.begin()->first; }
  // Makes the timers that are due by then ready.
  void set_time(Milliseconds now);
  // Moves the wall clock alone. A running task may call this.
  void skip_wall_time(Milliseconds duration) { skipped_ += duration; }
  // While the store is held, its strand runs nothing: a commit or a load takes that long.
  void hold_store(bool is_held) { is_store_held_ = is_held; }
  bool store_has_tasks() const;
  // Forgets every task and timer, as the end of the process does.
  void drop_tasks();

 private:
  class Queue;

  std::mt19937_64 bits_;
  Milliseconds now_ = 0;
  Milliseconds skipped_ = 0;
  std::shared_ptr<Queue> store_;
  std::shared_ptr<Queue> reader_;
  bool is_store_held_ = false;
  // The strands that have tasks.
  std::vector<std::shared_ptr<Queue>> ready_;
  std::multimap<Milliseconds, std::pair<std::shared_ptr<Queue>, service::Task>> timers_;
};

}  // namespace baize::tests
