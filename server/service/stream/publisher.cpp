#include "service/stream/publisher.hpp"

#include <algorithm>
#include <optional>

#include "base/assert.hpp"
#include "codec/messages.hpp"
#include "codec/snapshot.hpp"

namespace baize::service {

void Publisher::follow(const table::Table* table, std::uint64_t epoch) {
  if (published_ && (table == nullptr || published_->epoch() != epoch ||
                     published_->last_sequence() != table->sequence())) {
    abandon();
  }
  if (!published_ && table != nullptr) {
    published_ = std::make_shared<History>(name_, epoch, table->sequence(),
                                           table->tally().checksum(), limits_);
  }
  current_ = published_;
  snapshots_.clear();
}

void Publisher::abandon() {
  if (published_) std::exchange(published_, nullptr)->close(History::Status::kBroken);
  watchers_.wake_all();
}

void Publisher::add(const codec::EncodedUpdate& update, std::uint64_t epoch, bool deletes_table,
                    UpdateBatch& batch) {
  if (!current_) current_ = std::make_shared<History>(name_, epoch, 0, 0, limits_);
  BAIZE_ASSERT(current_->epoch() == epoch);
  batch.updates.push_back({current_, update, deletes_table});
  if (deletes_table) {
    current_ = nullptr;
    snapshots_.clear();
  }
}

void Publisher::publish(const UpdateBatch& batch) {
  std::size_t start = 0;
  for (const UpdateBatch::Update& update : batch.updates) {
    update.history->append(std::string_view(batch.bytes).substr(start, update.encoded.bytes),
                           update.encoded);
    start += update.encoded.bytes;
    if (update.deletes_table) update.history->close(History::Status::kEnded);
  }
  BAIZE_ASSERT(start == batch.bytes.size());
  if (batch.updates.empty()) return;
  published_ = batch.updates.back().deletes_table ? nullptr : batch.updates.back().history;
  watchers_.notify();
}

WatchStart Publisher::start(const table::Table& table, const v1::Watch& watch,
                            std::weak_ptr<Subscriber> subscriber, WorkMeter& work) {
  BAIZE_ASSERT(current_ != nullptr);
  const v1::Cursor& after = watch.after();
  const auto checksum = after.has_checksum() ? std::optional(after.checksum()) : std::nullopt;
  WatchStart start;
  start.options = {watch.include_covered(), watch.packs()};
  start.history = current_;
  if (after.epoch() == current_->epoch() && current_->can_resume(after.sequence(), checksum)) {
    start.cursor = after.sequence();
    // Most updates are copied. Those of the first chunk may need a pack for this watcher alone.
    constexpr std::uint64_t kUpdatesInAChunk = 256;
    const std::uint64_t missed = table.sequence() - after.sequence();
    work.scan(missed);
    if (watch.packs()) work.encode(std::min(missed, kUpdatesInAChunk));
  } else {
    start.snapshot = snapshot(table, watch.include_covered(), work);
    start.cursor = start.snapshot->sequence();
  }
  start.subscription = watchers_.subscribe(std::move(subscriber));
  return start;
}

// Shares a snapshot that is still being read, if the history reaches back to it with room to spare.
std::shared_ptr<Snapshot> Publisher::snapshot(const table::Table& table, bool includes_covered,
                                              WorkMeter& work) {
  std::erase_if(snapshots_, [](const auto& snapshot) { return snapshot.expired(); });
  for (const auto& in_flight : snapshots_) {
    auto shared = in_flight.lock();
    if (shared && shared->includes_covered() == includes_covered &&
        current_->is_recent(shared->sequence())) {
      work.scan(shared->chips());
      return shared;
    }
  }
  if (snapshots_.size() >= limits_.snapshots_in_flight) {
    if (const auto oldest = snapshots_.front().lock()) oldest->withdraw();
    snapshots_.erase(snapshots_.begin());
  }
  auto encoder = std::make_unique<codec::SnapshotEncoder>(name_, current_->epoch(), table,
                                                          includes_covered, limits_);
  codec::count_summary(table, work);
  encoder->count_work(work);
  auto fresh = std::make_shared<Snapshot>(table.sequence(), includes_covered, std::move(encoder));
  snapshots_.push_back(fresh);
  return fresh;
}

}  // namespace baize::service
