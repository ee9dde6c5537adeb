#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "service/observer.hpp"
#include "service/runtime.hpp"
#include "store/store.hpp"

namespace baize::service {

// Commits the writes of all tables in groups, so that they share the cost of a sync. The writes
// that arrive during one commit go into the next.
class GroupCommitter {
 public:
  // This is called on the store's strand. Unless the write is durable, its outcome is unknown.
  using Done = std::function<void(bool is_durable)>;

  // No commit starts within `interval` of the start of the one before.
  GroupCommitter(Runtime& runtime, store::Store& store, Observer& observer,
                 Milliseconds interval = 0)
      : runtime_(runtime), store_(store), observer_(observer), interval_(interval) {}

  // Any thread may call it. A table may have only one write under way.
  void commit(store::Write write, Done done);

 private:
  void flush();

  Runtime& runtime_;
  // These two are used on the store's strand alone. The second is on the steady clock.
  store::Store& store_;
  Milliseconds next_start_ = 0;
  Observer& observer_;
  const Milliseconds interval_;
  // The mutex guards the two lists below it, which have the same length.
  std::mutex mutex_;
  std::vector<store::Write> writes_;
  std::vector<Done> waiting_;
};

}  // namespace baize::service
