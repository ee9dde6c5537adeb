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

namespace baize::service {

// Bytes that many connections send, and that last until the slowest has.
struct Slice {
  std::shared_ptr<const std::string> owner;
  std::string_view bytes;
};

// The latest durable updates of one life of a table, encoded once and bounded in bytes. The table
// writes it and every watcher reads it, each from its own thread and at its own pace.
class History {
 public:
  enum class Status : std::uint8_t {
    // There may be more to read.
    kBehind,
    kCaughtUp,
    // The last update was read, and it deleted the table.
    kEnded,
    // The reader was too slow, and needs a snapshot.
    kLapped,
    // The reader needs a snapshot through no fault of its own.
    kBroken,
  };

  // Starts after the update `sequence`, which left the table with `checksum`.
  History(std::uint64_t epoch, std::uint64_t sequence, std::uint32_t checksum,
          std::size_t most_bytes);

  // Adds the next update. An empty frame stands for one that is too large to send.
  void append(std::string_view frame, std::uint32_t checksum);
  // Says what readers find after the last update: kEnded or kBroken.
  void close(Status status);

  // Reads on from the update after `cursor`, and advances it. Small frames are appended to `out`,
  // until it holds about `enough_bytes`. A large one is put in `large`, and nothing follows it.
  Status read(std::uint64_t& cursor, std::string& out, std::size_t enough_bytes,
              Slice& large) const;

  // Whether a reader can start after this update, with the checksum that it holds.
  bool can_resume(std::uint64_t sequence, std::optional<std::uint32_t> checksum) const;
  // Whether a reader that starts after this update has at least half of the history to spare.
  bool is_recent(std::uint64_t sequence) const;

  std::uint64_t epoch() const { return epoch_; }
  std::uint64_t last_sequence() const;

 private:
  struct Mark {
    std::uint32_t end;
    std::uint32_t checksum;
  };
  // Frames side by side, so that a reader copies many at once.
  struct Chunk {
    std::uint64_t first_sequence;
    std::shared_ptr<std::string> frames;
    std::vector<Mark> marks;

    std::size_t bytes() const { return frames->size() + marks.size() * sizeof(Mark); }
  };

  std::deque<Chunk>::const_iterator chunk_of(std::uint64_t sequence) const;

  const std::uint64_t epoch_;
  const std::size_t most_bytes_;
  // A frame above this has a chunk of its own, which never changes and so can be shared.
  const std::size_t chunk_bytes_;

  mutable std::mutex mutex_;
  std::deque<Chunk> chunks_;
  std::size_t bytes_ = 0;
  // The update before the oldest that is kept, and the newest.
  std::uint64_t base_;
  std::uint32_t base_checksum_;
  std::uint64_t last_;
  // The newest update that was too large to keep.
  std::uint64_t skipped_ = 0;
  Status at_end_ = Status::kCaughtUp;
};

}  // namespace baize::service
