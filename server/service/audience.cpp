#include "service/audience.hpp"

#include <algorithm>
#include <utility>

#include "baize/wire/framing.hpp"

namespace baize::service {

void Audience::follow(const Ledger& ledger) {
  const table::Table* table = ledger.table();
  if (published_ &&
      (published_->epoch() != ledger.epoch() || published_->last_sequence() != table->sequence())) {
    abandon();
  }
  if (!published_ && table != nullptr) {
    published_ = std::make_shared<History>(ledger.epoch(), table->sequence(),
                                           table->tally().checksum(), limits_.history_bytes);
  }
  current_ = published_;
  snapshots_.clear();
}

void Audience::abandon() {
  if (published_) std::exchange(published_, nullptr)->close(History::Status::kBroken);
  due_ = subscriptions_.size();
  wake(due_);
}

void Audience::encode(const v1::ServerMessage& update, std::uint64_t epoch, bool is_oversized,
                      UpdateBatch& batch) {
  if (!current_) current_ = std::make_shared<History>(epoch, 0, 0, limits_.history_bytes);
  const std::size_t start = batch.frames.size();
  if (!is_oversized && wire::append_frame(batch.frames, update) > limits_.frame_bytes)
    batch.frames.resize(start);
  const bool is_last = update.update().deleted();
  batch.updates.push_back(
      {current_, batch.frames.size() - start, update.update().checksum(), is_last});
  if (is_last) {
    current_ = nullptr;
    snapshots_.clear();
  }
}

void Audience::publish(const UpdateBatch& batch) {
  std::size_t start = 0;
  for (const UpdateBatch::Update& update : batch.updates) {
    update.history->append(std::string_view(batch.frames).substr(start, update.bytes),
                           update.checksum);
    start += update.bytes;
    if (update.is_last) update.history->close(History::Status::kEnded);
  }
  if (!batch.updates.empty())
    published_ = batch.updates.back().is_last ? nullptr : batch.updates.back().history;
  due_ = subscriptions_.size();
}

void Audience::start(const Ledger& ledger, const v1::Watch& watch,
                     const std::shared_ptr<Mailbox>& mailbox, WatchNews& news) {
  const v1::Cursor& after = watch.after();
  const auto checksum = after.has_checksum() ? std::optional(after.checksum()) : std::nullopt;
  news.includes_covered = watch.include_covered();
  news.history = current_;
  if (after.epoch() == ledger.epoch() && current_->can_resume(after.sequence(), checksum)) {
    news.cursor = after.sequence();
  } else {
    news.snapshot = snapshot(ledger, watch.include_covered());
    news.cursor = news.snapshot->sequence();
  }
  news.subscription = std::make_shared<Subscription>(Subscription{mailbox});
  if (subscriptions_.size() > 2 * last_count_) forget_departed();
  subscriptions_.push_back(news.subscription);
}

std::shared_ptr<Snapshot> Audience::snapshot(const Ledger& ledger, bool includes_covered) {
  std::erase_if(snapshots_, [](const auto& snapshot) { return snapshot.expired(); });
  for (const auto& in_flight : snapshots_) {
    auto shared = in_flight.lock();
    if (shared && shared->includes_covered() == includes_covered &&
        current_->is_recent(shared->sequence())) {
      return shared;
    }
  }
  if (snapshots_.size() >= limits_.snapshots_in_flight) {
    if (const auto oldest = snapshots_.front().lock()) oldest->withdraw();
    snapshots_.erase(snapshots_.begin());
  }
  auto fresh =
      std::make_shared<Snapshot>(name_, ledger.epoch(), *ledger.table(), includes_covered, limits_);
  snapshots_.push_back(fresh);
  return fresh;
}

std::size_t Audience::wake(std::size_t most) {
  std::size_t woken = 0;
  for (; due_ != 0 && woken < most; --due_) {
    if (const auto subscription = subscriptions_.front().lock()) {
      if (const auto mailbox = subscription->mailbox.lock()) mailbox->wake();
      ++woken;
      subscriptions_.push_back(std::move(subscriptions_.front()));
    }
    subscriptions_.pop_front();
  }
  return woken;
}

bool Audience::has_watchers() {
  forget_departed();
  return !subscriptions_.empty();
}

void Audience::forget_departed() {
  std::erase_if(subscriptions_, [](const auto& subscription) { return subscription.expired(); });
  last_count_ = subscriptions_.size();
  due_ = std::min(due_, last_count_);
}

}  // namespace baize::service
