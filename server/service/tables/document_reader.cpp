#include "service/tables/document_reader.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "codec/refusal.hpp"
#include "service/tables/pending_replies.hpp"

namespace baize::service {

DocumentReader::DocumentReader(Runtime& runtime, store::Store& store, const Limits& limits,
                               Observer& observer)
    : strand_(runtime.reader_strand()),
      store_(store),
      limits_(limits),
      observer_(observer),
      queue_(runtime, strand_, [this] { advance(); }) {}

void DocumentReader::submit(RequestBatch batch) {
  if (queue_.add(std::move(batch))) strand_.post([this] { advance(); });
}

// Each request is a task of its own, so that the strand's timers get their turn.
void DocumentReader::advance() {
  queue_.collect();
  if (is_turn_posted_ || !queue_.choose()) return;
  const QueuedRequest request = queue_.front();
  WorkMeter work = request.batch.budget ? WorkMeter(limits_.work_per_request) : WorkMeter();
  const v1::ServerMessage message = finish(request, work);
  if (message.reply().has_refusal()) observer_.refused(message.reply().refusal().code());
  reply_at_once(request, message);
  observer_.worked(work.units());
  queue_.pop(work.units());

  if (queue_.empty()) return;
  is_turn_posted_ = true;
  strand_.post([this] {
    is_turn_posted_ = false;
    advance();
  });
}

v1::ServerMessage DocumentReader::finish(const QueuedRequest& request, WorkMeter& work) {
  const std::string& table = request.item.request->table();
  const records::ReadDocuments read = [&](const store::KeyRange& keys, std::size_t enough_bytes) {
    return store_.read_documents(table, keys, enough_bytes);
  };
  v1::ServerMessage message;
  v1::Reply& reply = *message.mutable_reply() = request.batch.deferred->reply;
  try {
    request.batch.deferred->finish(read, work, reply);
  } catch (const table::Refused& refused) {
    *reply.mutable_refusal() = codec::to_message(refused.refusal());
  } catch (const store::Damaged& damage) {
    spdlog::error("a record of table {} is damaged: {}", table, damage.what());
    *reply.mutable_refusal() = codec::make_refusal(
        v1::CODE_TABLE_DAMAGED, std::string("that record is damaged: ") + damage.what());
  } catch (const store::Failure& failure) {
    spdlog::error("the records of table {} cannot be read: {}", table, failure.what());
    observer_.store_failed();
    return codec::refusal_reply(
        reply.id(),
        codec::make_refusal(v1::CODE_UNAVAILABLE, "the store is failing; try again soon"));
  }
  return message;
}

}  // namespace baize::service
