#include "service/tables/pending_replies.hpp"

#include <algorithm>
#include <utility>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "service/request_kinds.hpp"
#include "service/tables/document_reader.hpp"

namespace baize::service {
namespace {

// A watch ends even if its unwatch is refused, since the session can do that without the table.
void refuse_watch(WatchEvent& event, const v1::Refusal& refusal) {
  if (event.kind == WatchEvent::Kind::kEnded) return;
  event.kind = WatchEvent::Kind::kRefused;
  event.refusal = refusal;
}

}  // namespace

void PendingReplies::add(const QueuedRequest& request, const v1::ServerMessage& reply,
                         WatchStart start) {
  const auto& [batch, item] = request;
  if (batches_.empty() || batches_.back().to != batch.from || batches_.back().replies.event) {
    batches_.push_back({batch.from, {{}, 0, {}, nullptr, batch.since}});
    // The replies to the rest of the batch usually follow, and that to a bet is this small.
    constexpr std::size_t kReplyBytes = 32;
    constexpr std::size_t kMaxReserved = 32;
    batches_.back().replies.frames.reserve(kReplyBytes *
                                           std::min(batch.items.size(), kMaxReserved));
  }
  ReplyBatch& replies = batches_.back().replies;

  const Route route = kind_of(*item.request).route;
  if (route == Route::kWatch || route == Route::kUnwatch) {
    const auto kind =
        route == Route::kWatch ? WatchEvent::Kind::kStarted : WatchEvent::Kind::kEnded;
    replies.event = std::make_shared<WatchEvent>(
        WatchEvent{kind, item.request->table(), item.ticket, std::move(start), {}});
    if (reply.reply().has_refusal()) refuse_watch(*replies.event, reply.reply().refusal());
  }
  if (item.ticket != kNoTicket) return;
  bytes_ += wire::append_frame(replies.frames, reply);
  ++replies.requests;
  replies.weight += item.weight;
  answered_.push_back({item.request->id(), route == Route::kCommand});
}

void PendingReplies::defer(const QueuedRequest& request, DeferredReply reply,
                           DocumentReader& reader) {
  const RequestBatch& batch = request.batch;
  deferred_.emplace_back(RequestBatch{batch.from,
                                      batch.grant,
                                      batch.budget,
                                      batch.since,
                                      batch.arena,
                                      {request.item},
                                      std::make_shared<const DeferredReply>(std::move(reply))},
                         &reader);
}

void PendingReplies::send() {
  for (auto& [batch, reader] : deferred_) reader->submit(std::move(batch));
  deferred_.clear();
  for (auto& [to, replies] : batches_) to->deliver(std::move(replies));
  batches_.clear();
  answered_.clear();
  bytes_ = 0;
}

void PendingReplies::refuse(const v1::Refusal& of_commands, const v1::Refusal& of_queries,
                            Observer& observer) {
  for (const auto& [batch, reader] : std::exchange(deferred_, {}))
    add({batch, batch.items.front()}, {});
  auto request = answered_.begin();
  for (auto& [to, replies] : batches_) {
    replies.frames.clear();
    for (std::size_t index = 0; index < replies.requests; ++index, ++request) {
      const v1::Refusal& refusal = request->is_command ? of_commands : of_queries;
      wire::append_frame(replies.frames, codec::refusal_reply(request->id, refusal));
      observer.refused(refusal.code());
    }
    if (replies.event) refuse_watch(*replies.event, of_queries);
  }
  BAIZE_ASSERT(request == answered_.end());
  send();
}

void reply_at_once(const QueuedRequest& request, const v1::ServerMessage& reply) {
  PendingReplies replies;
  replies.add(request, reply);
  replies.send();
}

void refuse_at_once(const QueuedRequest& request, const v1::Refusal& refusal, Observer& observer) {
  if (request.item.ticket == kNoTicket) observer.refused(refusal.code());
  reply_at_once(request, codec::refusal_reply(request.item.request->id(), refusal));
}

}  // namespace baize::service
