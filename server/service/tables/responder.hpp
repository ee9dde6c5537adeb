#pragma once

#include <cstdint>

#include "service/stream/publisher.hpp"
#include "service/tables/batches.hpp"
#include "service/tables/commit_pipeline.hpp"
#include "service/tables/context.hpp"
#include "service/tables/table_state.hpp"

namespace baize::service {

// Puts one request at a time to a table, and encodes the reply, the journal's entry and the update
// into the batch that is open for the next commit. Use it on the table's strand alone.
class Responder {
 public:
  Responder(TableState& state, Publisher& publisher, TablesContext& context)
      : state_(state), publisher_(publisher), context_(context) {}

  // `now` is the time on the wall clock. This gives the work that the request took.
  std::uint64_t answer(const QueuedRequest& request, Milliseconds now, CommitBatch& batch);
  // Does what must come before any request: it finishes the table's migration from format 1, and
  // seals the round if its time limit has run out.
  void catch_up(Milliseconds now, CommitBatch& batch);

 private:
  struct Messages;

  void add_change(const Messages& messages, CommitBatch& batch);

  TableState& state_;
  Publisher& publisher_;
  TablesContext& context_;
};

}  // namespace baize::service
