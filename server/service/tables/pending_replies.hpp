#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "service/observer.hpp"
#include "service/tables/batches.hpp"

namespace baize::service {

class DocumentReader;

// Holds replies back until all that their requests saw is durable. One thread at a time may use it.
class PendingReplies {
 public:
  // `start` is for a watch that the reply accepts.
  void add(const QueuedRequest& request, const v1::ServerMessage& reply, WatchStart start = {});
  // Adds a reply that `send` will pass to the reader, since its documents are durable only then.
  void defer(const QueuedRequest& request, DeferredReply reply, DocumentReader& reader);

  std::size_t bytes() const { return bytes_; }

  void send();
  // Sends refusals in place of the replies.
  void refuse(const v1::Refusal& of_commands, const v1::Refusal& of_queries, Observer& observer);

 private:
  struct Addressed {
    std::shared_ptr<ReplyChannel> to;
    ReplyBatch replies;
  };
  // This is all that a refusal needs to know of its request.
  struct Answered {
    std::uint64_t id;
    bool is_command;
  };

  std::vector<Addressed> batches_;
  // These are in the order of the replies.
  std::vector<Answered> answered_;
  std::size_t bytes_ = 0;
  std::vector<std::pair<RequestBatch, DocumentReader*>> deferred_;
};

// Sends a reply that depends on nothing uncommitted.
void reply_at_once(const QueuedRequest& request, const v1::ServerMessage& reply);
void refuse_at_once(const QueuedRequest& request, const v1::Refusal& refusal, Observer& observer);

}  // namespace baize::service
