#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/limits.hpp"
#include "service/stream/history_chunk.hpp"

namespace baize::service {

// A view of bytes that many connections send. The bytes last until the slowest has sent them.
struct Slice {
  std::shared_ptr<const std::string> owner;
  std::string_view bytes;
};

// The latest durable updates of one epoch of a table, encoded once and bounded in bytes. The table
// writes them and every watcher reads them, each from its own thread and at its own pace. A reader
// keeps only a cursor, which is the sequence number of the last update that it has read.
class History {
 public:
  enum class Status : std::uint8_t {
    // There may be more to read.
    kBehind,
    kCaughtUp,
    // The last update was read, and it deleted the table.
    kEnded,
    // The reader was so slow that its next update is gone, so it needs a snapshot.
    kLapped,
    // The reader needs a snapshot through no fault of its own.
    kBroken,
  };

  // The history starts after the update `sequence`, which left the table with `checksum`.
  History(std::string table, std::uint64_t epoch, std::uint64_t sequence, std::uint32_t checksum,
          const Limits& limits);

  // Adds the next update. If it is a gap, readers get the updates before it, and then kBroken.
  void append(std::string_view bytes, const codec::EncodedUpdate& update);
  // Says what readers find after the last update, which is kEnded or kBroken.
  void close(Status status);

  // Reads on from the update after `cursor`, and advances the cursor. Small frames are appended to
  // `out`, until it holds about `enough_bytes`. A large frame is put in `large`, and ends the read.
  Status read(std::uint64_t& cursor, bool takes_packs, std::string& out, std::size_t enough_bytes,
              Slice& large) const;

  // Tells whether a reader can start after this update, given the checksum that it holds.
  bool can_resume(std::uint64_t sequence, std::optional<std::uint32_t> checksum) const;
  // Tells whether a reader that starts after this update meets no gap, and has at least half of the
  // history to spare.
  bool is_recent(std::uint64_t sequence) const;

  std::uint64_t epoch() const { return epoch_; }
  std::uint64_t last_sequence() const;

 private:
  // These frames hold the updates after `cursor`, through `last`.
  struct Packs {
    std::uint64_t cursor;
    std::uint64_t last;
    std::string frames;
  };

  std::string_view packs_after(std::uint64_t cursor, HistoryChunk& chunk) const;
  bool fits_last_chunk(const codec::EncodedUpdate& update) const;
  std::deque<HistoryChunk>::iterator chunk_of(std::uint64_t sequence) const;

  const std::string table_;
  const std::uint64_t epoch_;
  const std::size_t max_bytes_;
  // A frame above this size has a chunk of its own, which never changes and so can be shared.
  const std::size_t chunk_bytes_;

  // The mutex guards all the members below it.
  mutable std::mutex mutex_;
  // Reading changes only what these two keep for the next reader.
  mutable std::deque<HistoryChunk> chunks_;
  mutable std::vector<Packs> latest_packs_;
  std::size_t bytes_ = 0;
  // This is the update before the oldest one that is kept.
  std::uint64_t base_;
  std::uint32_t base_checksum_;
  std::uint64_t last_;
  // This is the newest update that left a gap, or 0.
  std::uint64_t last_gap_ = 0;
  Status at_end_ = Status::kCaughtUp;
};

}  // namespace baize::service
