#include "service/tables/responder.hpp"

#include <optional>
#include <utility>

#include "codec/refusal.hpp"
#include "codec/scratch_arena.hpp"
#include "service/tables/fair_share.hpp"

namespace baize::service {
namespace {

// This spares a usual batch from growing its buffers again and again. They go with its commit.
void reserve_for_bets(CommitBatch& batch) {
  constexpr std::size_t kBets = 16;
  constexpr std::size_t kEntryBytes = 128;
  batch.entries.reserve(kBets * kEntryBytes);
  batch.updates.bytes.reserve(kBets * kEntryBytes / 2);
  batch.updates.updates.reserve(kBets);
}

}  // namespace

// The messages that one request can give.
struct Responder::Messages {
  explicit Messages(CommitBatch& its_batch) : batch(its_batch) {}

  CommitBatch& batch;
  codec::ScratchArena arena;
  v1::ServerMessage& reply = arena.make<v1::ServerMessage>();
  stored::Record& record = arena.make<stored::Record>();
  Outcome outcome{*reply.mutable_reply(), *record.add_entries(), batch.documents,
                  batch.updates.bytes};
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
  if (messages.outcome.update) add_change(messages, batch);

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
  if (batch.entries.empty()) reserve_for_bets(batch);
  messages.record.AppendToString(&batch.entries);
  batch.creates_or_deletes |= outcome.entry.life() != 0 || outcome.entry.deleted();
  publisher_.add(*outcome.update, outcome.reply.epoch(), outcome.entry.deleted(), batch.updates);
}

}  // namespace baize::service
