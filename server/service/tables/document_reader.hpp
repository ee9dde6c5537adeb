#pragma once

#include "service/limits.hpp"
#include "service/observer.hpp"
#include "service/runtime.hpp"
#include "service/tables/batches.hpp"
#include "service/tables/request_queue.hpp"
#include "store/store.hpp"

namespace baize::service {

// Finishes the replies that need documents from the store, for all tables. It has a thread of its
// own, so reading holds up neither a table nor a commit. Like a table, it serves dealers first and
// others in turn, and charges them for the work.
class DocumentReader {
 public:
  DocumentReader(Runtime& runtime, store::Store& store, const Limits& limits, Observer& observer);

  // The batch has one request, and its `deferred` is set. Any thread may call this.
  void submit(RequestBatch batch);

 private:
  void advance();
  v1::ServerMessage finish(const QueuedRequest& request, WorkMeter& work);

  Strand& strand_;
  store::Store& store_;
  const Limits& limits_;
  Observer& observer_;
  RequestQueue queue_;
  // This is used on the strand alone.
  bool is_turn_posted_ = false;
};

}  // namespace baize::service
