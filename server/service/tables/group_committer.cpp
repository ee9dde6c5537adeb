#include "service/tables/group_committer.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace baize::service {

void GroupCommitter::commit(store::Write write, Done done) {
  bool is_first = false;
  {
    const std::lock_guard lock(mutex_);
    is_first = writes_.empty();
    writes_.push_back(std::move(write));
    waiting_.push_back(std::move(done));
  }
  if (is_first) runtime_.store_strand().post([this] { flush(); });
}

void GroupCommitter::flush() {
  const Milliseconds now = runtime_.steady_time();
  if (now < next_start_) {
    runtime_.store_strand().post_after(next_start_ - now, [this] { flush(); });
    return;
  }
  next_start_ = now + interval_;

  std::vector<store::Write> writes;
  std::vector<Done> waiting;
  {
    const std::lock_guard lock(mutex_);
    writes.swap(writes_);
    waiting.swap(waiting_);
  }
  std::vector<bool> is_durable(writes.size(), true);
  const Observer::Moment start = observer_.now();
  try {
    for (const std::size_t index : store_.commit(writes)) {
      spdlog::warn("table {} was changed in the store by someone else", writes[index].table);
      is_durable[index] = false;
    }
    observer_.committed(true, start);
  } catch (const store::Failure& failure) {
    observer_.committed(false, start);
    spdlog::error("a commit for {} table(s) failed, so they will be loaded again: {}",
                  writes.size(), failure.what());
    is_durable.assign(writes.size(), false);
  }
  for (std::size_t index = 0; index < writes.size(); ++index) waiting[index](is_durable[index]);
}

}  // namespace baize::service
