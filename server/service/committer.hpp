#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "service/observer.hpp"
#include "service/runtime.hpp"
#include "store/store.hpp"

namespace baize::service {

// Groups the writes of all tables: those that arrive during one commit go into the next.
class Committer {
 public:
  // Called on the store's strand. Unless the write is durable, its outcome is unknown.
  using Done = std::function<void(bool is_durable)>;

  Committer(Runtime& runtime, store::Store& store, Observer& observer)
      : runtime_(runtime), store_(store), observer_(observer) {}

  // Any thread may call it. A table has one write under way at most.
  void commit(store::Write write, Done done);

 private:
  void flush();

  Runtime& runtime_;
  store::Store& store_;
  Observer& observer_;
  std::mutex mutex_;
  std::vector<store::Write> writes_;
  std::vector<Done> waiting_;
};

}  // namespace baize::service
