#include "support/simulated_runtime.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>

namespace baize::tests {

using service::Task;

class SimulatedRuntime::Queue : public service::Strand, public std::enable_shared_from_this<Queue> {
 public:
  explicit Queue(SimulatedRuntime& runtime) : runtime_(runtime) {}

  void post(Task task) override {
    if (tasks.empty()) runtime_.ready_.push_back(shared_from_this());
    tasks.push_back(std::move(task));
  }

  void post_after(Milliseconds delay, Task task) override {
    runtime_.timers_.emplace(runtime_.now_ + delay, std::pair(shared_from_this(), std::move(task)));
  }

  std::deque<Task> tasks;

 private:
  SimulatedRuntime& runtime_;
};

SimulatedRuntime::SimulatedRuntime(std::uint64_t seed)
    : bits_(seed),
      store_(std::make_shared<Queue>(*this)),
      reader_(std::make_shared<Queue>(*this)) {}

SimulatedRuntime::~SimulatedRuntime() { drop_tasks(); }

std::shared_ptr<service::Strand> SimulatedRuntime::make_strand() {
  return std::make_shared<Queue>(*this);
}

service::Strand& SimulatedRuntime::store_strand() { return *store_; }

service::Strand& SimulatedRuntime::reader_strand() { return *reader_; }

void SimulatedRuntime::post_long(Task task) { make_strand()->post(std::move(task)); }

bool SimulatedRuntime::step() {
  if (ready_.empty()) return false;
  std::size_t index = bits_() % ready_.size();
  if (is_store_held_ && ready_[index] == store_) {
    if (ready_.size() == 1) return false;
    index = (index + 1) % ready_.size();
  }
  const std::shared_ptr<Queue> queue = ready_[index];
  const Task task = std::move(queue->tasks.front());
  queue->tasks.pop_front();
  if (queue->tasks.empty()) ready_.erase(ready_.begin() + static_cast<std::ptrdiff_t>(index));
  task();
  return true;
}

void SimulatedRuntime::settle() {
  while (step()) {
  }
}

void SimulatedRuntime::pass(Milliseconds duration) {
  const Milliseconds end = now_ + duration;
  settle();
  while (now_ < end) {
    set_time(std::min(end, next_timer()));
    settle();
  }
}

void SimulatedRuntime::set_time(Milliseconds now) {
  now_ = std::max(now_, now);
  while (next_timer() <= now_) {
    auto due = timers_.extract(timers_.begin());
    due.mapped().first->post(std::move(due.mapped().second));
  }
}

bool SimulatedRuntime::store_has_tasks() const { return !store_->tasks.empty(); }

void SimulatedRuntime::drop_tasks() {
  for (const std::shared_ptr<Queue>& queue : std::exchange(ready_, {})) queue->tasks.clear();
  timers_.clear();
}

}  // namespace baize::tests
