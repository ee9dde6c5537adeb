#include "service/tables/responder.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <utility>

#include "codec/refusal.hpp"
#include "service/tables/fair_share.hpp"

namespace baize::service {
namespace {

using google::protobuf::Arena;

// An arena with these options allocates nothing for the messages of a small request. A thread may
// have only one such arena at a time.
google::protobuf::ArenaOptions scratch_options() {
  alignas(std::max_align_t) thread_local std::array<char, 64 * kKibibyte> scratch;
  google::protobuf::ArenaOptions options;
  options.initial_block = scratch.data();
  options.initial_block_size = options.start_block_size = options.max_block_size = scratch.size();
  return options;
}

}  // namespace

// The messages that one request can give.
struct Responder::Messages {
  CommitBatch& batch;
  Arena arena{scratch_options()};
  v1::ServerMessage& reply = *Arena::CreateMessage<v1::ServerMessage>(&arena);
  v1::ServerMessage& update = *Arena::CreateMessage<v1::ServerMessage>(&arena);
  stored::Record& record = *Arena::CreateMessage<stored::Record>(&arena);
  Outcome outcome{*reply.mutable_reply(), *update.mutable_update(), *record.add_entries(),
                  batch.documents};
};

std::uint64_t Responder::answer(const QueuedRequest& request, Milliseconds now,
                                CommitBatch& batch) {
  const v1::Request& asked = *request.item.request;
  if (const std::optional<v1::Refusal> refusal = refuse_before_work(request, context_)) {
    context_.observer.refused(refusal->code());
    batch.replies.add(request, codec::refusal_reply(asked.id(), *refusal));
    // This is free, or else a client that keeps trying might never get out of debt.
    return 0;
  }

  Messages messages{batch};
  const v1::Reply& reply = messages.outcome.reply;
  WorkMeter work = start_meter(request, context_.limits);
  state_.answer({asked, *request.batch.grant, request.item.fingerprint, now, work},
                messages.outcome);
  if (work.is_over() && reply.refusal().code() == v1::CODE_LIMIT_EXCEEDED)
    context_.observer.work_refused(Observer::WorkLimit::kPerRequest);
  if (messages.outcome.has_changed) add_change(messages, batch);

  WatchStart start;
  if (reply.has_refusal()) {
    context_.observer.refused(reply.refusal().code());
  } else if (asked.has_watch()) {
    start = publisher_.start(*state_.table(), asked.watch(), request.batch.from, work);
  }
  if (messages.outcome.finish) {
    batch.replies.defer(request, {reply, std::move(messages.outcome.finish)}, context_.reader);
  } else {
    batch.replies.add(request, messages.reply, std::move(start));
  }
  context_.observer.worked(work.units());
  return work.units();
}

void Responder::catch_up(Milliseconds now, CommitBatch& batch) {
  if (state_.needs_migration()) {
    Messages messages{batch};
    state_.migrate(messages.outcome);
    messages.record.AppendToString(&batch.entries);
  }
  if (const Milliseconds deadline = state_.deadline(); deadline == 0 || deadline > now) return;
  Messages messages{batch};
  state_.seal(now, messages.outcome);
  add_change(messages, batch);
}

void Responder::add_change(const Messages& messages, CommitBatch& batch) {
  const Outcome& outcome = messages.outcome;
  messages.record.AppendToString(&batch.entries);
  batch.creates_or_deletes |= outcome.entry.life() != 0 || outcome.entry.deleted();
  publisher_.encode(messages.update, outcome.reply.epoch(), outcome.needs_snapshot, batch.updates);
}

}  // namespace baize::service
