#include "service/stream/history.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "base/units.hpp"

namespace baize::service {

History::History(std::string table, std::uint64_t epoch, std::uint64_t sequence,
                 std::uint32_t checksum, const Limits& limits)
    : table_(std::move(table)),
      epoch_(epoch),
      max_bytes_(limits.history_bytes),
      chunk_bytes_(std::min({32 * kKibibyte, limits.pack_bytes(), max_bytes_ / 8})),
      base_(sequence),
      base_checksum_(checksum),
      last_(sequence) {}

bool History::fits_last_chunk(const codec::EncodedUpdate& update) const {
  return update.bytes != 0 && !chunks_.empty() && !chunks_.back().is_gap() &&
         chunks_.back().frame_bytes() + update.frame_bytes <= chunk_bytes_;
}

void History::append(std::string_view bytes, const codec::EncodedUpdate& update) {
  const std::lock_guard lock(mutex_);
  BAIZE_ASSERT(at_end_ == Status::kCaughtUp && bytes.size() == update.bytes);
  ++last_;
  if (bytes.empty()) last_gap_ = last_;

  if (!fits_last_chunk(update)) {
    // A chunk above the usual size may be shared with readers, so it must stay where it is.
    if (!chunks_.empty() && chunks_.back().frame_bytes() <= chunk_bytes_) chunks_.back().shrink();
    chunks_.emplace_back(last_);
  }
  bytes_ -= chunks_.back().weight();
  chunks_.back().append(bytes, update);
  bytes_ += chunks_.back().weight();

  while (bytes_ > max_bytes_ && chunks_.size() > 1) {
    const HistoryChunk& oldest = chunks_.front();
    bytes_ -= oldest.weight();
    base_ = oldest.last_sequence();
    base_checksum_ = oldest.checksum_at(base_);
    chunks_.pop_front();
  }
}

void History::close(Status status) {
  BAIZE_ASSERT(status == Status::kEnded || status == Status::kBroken);
  const std::lock_guard lock(mutex_);
  at_end_ = status;
}

std::deque<HistoryChunk>::iterator History::chunk_of(std::uint64_t sequence) const {
  BAIZE_ASSERT(sequence > base_ && sequence <= last_);
  if (chunks_.back().first_sequence() <= sequence) return chunks_.end() - 1;
  const auto starts_by = [sequence](const HistoryChunk& chunk) {
    return chunk.first_sequence() <= sequence;
  };
  return std::partition_point(chunks_.begin(), chunks_.end(), starts_by) - 1;
}

History::Status History::read(std::uint64_t& cursor, bool takes_packs, std::string& out,
                              std::size_t enough_bytes, Slice& large) const {
  const std::lock_guard lock(mutex_);
  if (cursor < base_) return cursor < last_gap_ ? Status::kBroken : Status::kLapped;
  while (cursor < last_) {
    if (out.size() >= enough_bytes) return Status::kBehind;
    HistoryChunk& chunk = *chunk_of(cursor + 1);
    if (chunk.is_gap()) return Status::kBroken;
    const std::uint64_t after = std::exchange(cursor, chunk.last_sequence());
    if (chunk.frame_bytes() > chunk_bytes_) {
      large.owner = takes_packs ? chunk.packs(table_) : chunk.updates(table_);
      large.bytes = *large.owner;
      return Status::kBehind;
    }
    out += takes_packs && chunk.has_rows() ? packs_after(after, chunk)
                                           : chunk.updates_after(after, table_);
  }
  return at_end_;
}

std::string_view History::packs_after(std::uint64_t cursor, HistoryChunk& chunk) const {
  // Watchers are woken in a fixed order, so those with the same cursor come one after another. A
  // few packs are therefore enough for all threads.
  constexpr std::size_t kKeptPacks = 4;
  if (cursor + 1 == chunk.first_sequence()) return *chunk.packs(table_);
  for (const Packs& packs : latest_packs_) {
    if (packs.cursor == cursor && packs.last == chunk.last_sequence()) return packs.frames;
  }
  if (latest_packs_.size() == kKeptPacks) latest_packs_.erase(latest_packs_.begin());
  latest_packs_.push_back({cursor, chunk.last_sequence(), chunk.packs_after(cursor, table_)});
  return latest_packs_.back().frames;
}

bool History::can_resume(std::uint64_t sequence, std::optional<std::uint32_t> checksum) const {
  const std::lock_guard lock(mutex_);
  if (sequence < base_ || sequence > last_) return false;
  if (!checksum) return true;
  if (sequence == base_) return *checksum == base_checksum_;
  return *checksum == chunk_of(sequence)->checksum_at(sequence);
}

bool History::is_recent(std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  if (sequence >= last_) return true;
  if (sequence < base_ || sequence < last_gap_) return false;
  std::size_t ahead = 0;
  for (auto chunk = chunk_of(sequence + 1); chunk != chunks_.end(); ++chunk)
    ahead += chunk->weight();
  return ahead <= max_bytes_ / 2;
}

std::uint64_t History::last_sequence() const {
  const std::lock_guard lock(mutex_);
  return last_;
}

}  // namespace baize::service
