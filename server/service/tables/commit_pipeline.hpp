#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "service/observer.hpp"
#include "service/runtime.hpp"
#include "service/stream/publisher.hpp"
#include "service/tables/group_committer.hpp"
#include "service/tables/pending_replies.hpp"
#include "store/store.hpp"

namespace baize::service {

// All that a run of requests has produced. None of it may be shown until its entries are durable.
struct CommitBatch {
  // These are the encoded entries for the journal. Side by side, they read as one stored::Record.
  std::string entries;
  store::DocumentChanges documents;
  UpdateBatch updates;
  PendingReplies replies;
  bool creates_or_deletes = false;
};

// Holds one table's outputs back until they are durable, while the table goes on with its next
// requests. One batch is being committed, and another is open for those requests:
//
//   requests --> open batch --> committing batch --> updates and replies are released
//
// Use it on the table's strand alone. It must live for as long as it is committing.
class CommitPipeline {
 public:
  // The pipeline calls these on the table's strand.
  struct Handlers {
    // Makes the write that stores these entries.
    std::function<store::Write(std::string entries)> make_write;
    // Shows updates that have become durable.
    std::function<void(const UpdateBatch&)> publish;
    // The commit is over and its replies are sent, so there may be room for more requests.
    Task on_committed;
    // The outcome of the commit is unknown. This handler must call `abandon`.
    Task on_failed;
  };

  // The open batch is full once its entries, documents and updates, or its replies, take
  // `max_bytes`.
  CommitPipeline(GroupCommitter& committer, Strand& strand, std::size_t max_bytes,
                 Handlers handlers)
      : committer_(committer),
        strand_(strand),
        max_bytes_(max_bytes),
        handlers_(std::move(handlers)) {}

  // Tells whether the open batch can take another request. If that batch is full and no commit is
  // under way, this flushes it.
  bool make_room();
  CommitBatch& open_batch() { return open_; }

  // Starts to commit the open batch, or sends its replies at once if it has changed nothing. While
  // a commit is under way this does nothing, since the replies may tell of that commit's changes.
  void flush();

  bool is_committing() const { return committing_.has_value(); }
  // Tells whether an unfinished batch creates or deletes the table.
  bool creates_or_deletes() const;

  // Drops both batches and refuses their requests: commands as having an unknown outcome, and
  // queries with `of_queries`.
  void abandon(const v1::Refusal& of_queries, Observer& observer);

 private:
  void start_commit();
  void finish_commit();

  GroupCommitter& committer_;
  Strand& strand_;
  const std::size_t max_bytes_;
  const Handlers handlers_;
  CommitBatch open_;
  std::optional<CommitBatch> committing_;
};

}  // namespace baize::service
