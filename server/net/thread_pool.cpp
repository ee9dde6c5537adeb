#include "net/thread_pool.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "base/assert.hpp"

namespace baize::net {
namespace {

// A worker is held up if it is in the same task at two looks that are this far apart.
constexpr auto kLookInterval = std::chrono::milliseconds(4);
// The monitor falls asleep after this many looks at which nothing had happened.
constexpr int kIdleLooks = 250;
// A spare worker notices within this time that it should end.
constexpr auto kSpareWait = std::chrono::milliseconds(50);
constexpr std::size_t kMaxSpares = 64;

}  // namespace

thread_local ThreadPool::Worker* ThreadPool::current_ = nullptr;

void ThreadPool::start(std::size_t threads) {
  BAIZE_ASSERT(threads > 0 && workers_.empty());
  for (std::size_t index = 0; index < threads; ++index) add_worker(false);
  monitor_ = std::thread([this, threads] { monitor(threads); });
}

void ThreadPool::join() {
  is_ending_ = true;
  wake_monitor();
  if (monitor_.joinable()) monitor_.join();
  for (Worker& worker : workers_) {
    if (worker.thread.joinable()) worker.thread.join();
  }
  workers_.clear();
}

void ThreadPool::run_watched(const std::function<void()>& task) {
  BAIZE_ASSERT(current_ != nullptr);
  ++current_->marks;
  if (is_asleep_) wake_monitor();
  task();
  ++current_->marks;
}

void ThreadPool::wake_monitor() {
  is_asleep_ = false;
  is_asleep_.notify_one();
}

void ThreadPool::add_worker(bool is_spare) {
  Worker& worker = workers_.emplace_back();
  worker.is_spare = is_spare;
  worker.thread =
      std::thread([this, &worker, is_spare, guard = boost::asio::make_work_guard(context_)] {
        current_ = &worker;
        if (!is_spare) context_.run();
        while (!worker.should_end && !context_.stopped()) context_.run_one_for(kSpareWait);
        // Its last task may have deferred another, for which no thread has been woken.
        boost::asio::post(context_, [] {});
        worker.has_ended = true;
      });
}

void ThreadPool::monitor(std::size_t threads) {
  for (int idle_looks = 0; !is_ending_;) {
    std::this_thread::sleep_for(kLookInterval);
    idle_looks = look_at_workers() ? 0 : idle_looks + 1;
    adjust_spares(threads);
    if (idle_looks < kIdleLooks) continue;
    // A task that starts after the flag is set clears it, and one that started before is seen.
    is_asleep_ = true;
    if (!look_at_workers() && !is_ending_) is_asleep_.wait(true);
    is_asleep_ = false;
    idle_looks = 0;
  }
}

// Tells whether any worker has been in a watched task since the last look.
bool ThreadPool::look_at_workers() {
  bool is_busy = false;
  for (Worker& worker : workers_) {
    const std::uint64_t marks = worker.marks;
    const bool has_moved_on = std::exchange(worker.marks_seen, marks) != marks;
    worker.is_held_up = !has_moved_on && marks % 2 == 1;
    is_busy |= has_moved_on || worker.is_held_up;
  }
  return is_busy;
}

// Adds or ends one spare worker, if that brings the number of free workers nearer to `threads`.
void ThreadPool::adjust_spares(std::size_t threads) {
  workers_.remove_if([](Worker& worker) {
    if (worker.has_ended) worker.thread.join();
    return !worker.thread.joinable();
  });
  const auto is_free = [](const Worker& worker) {
    return !worker.is_held_up && !worker.should_end;
  };
  const auto free = static_cast<std::size_t>(std::ranges::count_if(workers_, is_free));
  if (free > threads) {
    const auto is_free_spare = [&](const Worker& worker) {
      return worker.is_spare && is_free(worker);
    };
    std::ranges::find_if(workers_, is_free_spare)->should_end = true;
  } else if (free < threads && workers_.size() < threads + kMaxSpares && !context_.stopped()) {
    try {
      add_worker(true);
    } catch (const std::system_error& error) {
      spdlog::debug("no spare thread could be started: {}", error.what());
    }
  }
}

}  // namespace baize::net
