#include "service/tables/commit_pipeline.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "codec/refusal.hpp"

namespace baize::service {

bool CommitPipeline::make_room() {
  const std::size_t change_bytes =
      open_.entries.size() + open_.documents.bytes + open_.updates.bytes.size();
  if (std::max(change_bytes, open_.replies.bytes()) < max_bytes_) return true;
  if (committing_) return false;
  flush();
  return true;
}

void CommitPipeline::flush() {
  if (committing_) return;
  if (open_.entries.empty()) {
    BAIZE_ASSERT(open_.updates.updates.empty());
    open_.replies.send();
  } else {
    start_commit();
  }
}

bool CommitPipeline::creates_or_deletes() const {
  return open_.creates_or_deletes || (committing_ && committing_->creates_or_deletes);
}

void CommitPipeline::abandon(const v1::Refusal& of_queries, Observer& observer) {
  const v1::Refusal of_commands =
      codec::make_refusal(v1::CODE_OUTCOME_UNKNOWN,
                          "the store failed, so the command may or may not have been applied; send "
                          "it again with the same key");
  if (committing_) committing_->replies.refuse(of_commands, of_queries, observer);
  open_.replies.refuse(of_commands, of_queries, observer);
  committing_.reset();
  open_ = {};
}

void CommitPipeline::start_commit() {
  BAIZE_ASSERT(!committing_ && !open_.entries.empty());
  committing_ = std::exchange(open_, {});
  store::Write write = handlers_.make_write(std::move(committing_->entries));
  write.documents = std::move(committing_->documents);
  committer_.commit(std::move(write), [this](bool is_durable) {
    strand_.post([this, is_durable] { is_durable ? finish_commit() : handlers_.on_failed(); });
  });
}

void CommitPipeline::finish_commit() {
  BAIZE_ASSERT(committing_.has_value());
  // Updates go first, since a reply may start a watch at the end of the history.
  handlers_.publish(committing_->updates);
  committing_->replies.send();
  committing_.reset();
  handlers_.on_committed();
}

}  // namespace baize::service
