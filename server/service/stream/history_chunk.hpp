#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codec/outputs.hpp"

namespace baize::service {

// Consecutive updates of a history, side by side. Most are rows, which no client can read. The
// first watcher to need them as frames or as a pack translates them, and the chunk keeps the result
// for the others. One thread at a time may use it.
class HistoryChunk {
 public:
  explicit HistoryChunk(std::uint64_t first_sequence) : first_sequence_(first_sequence) {}

  void append(std::string_view bytes, const codec::EncodedUpdate& update);
  // Frees the room that was kept for more updates.
  void shrink();

  // These two give all the updates as frames: each alone, or in packs. The bytes stay as they are
  // until the chunk is changed.
  std::shared_ptr<const std::string> updates(const std::string& table);
  std::shared_ptr<const std::string> packs(const std::string& table);
  // These two do the same for the updates after `cursor`.
  std::string_view updates_after(std::uint64_t cursor, const std::string& table);
  std::string packs_after(std::uint64_t cursor, const std::string& table) const;

  std::uint64_t first_sequence() const { return first_sequence_; }
  std::uint64_t last_sequence() const { return first_sequence_ + entries_.size() - 1; }
  std::uint32_t checksum_at(std::uint64_t sequence) const {
    return entries_[sequence - first_sequence_].checksum;
  }
  bool has_rows() const { return has_rows_; }
  // A gap has a chunk of its own.
  bool is_gap() const { return bytes_->empty(); }
  // This is about how much the updates take as frames. Rows take half of that.
  std::size_t frame_bytes() const { return frame_bytes_; }
  // This is what the chunk counts for against the limit of its history.
  std::size_t weight() const { return frame_bytes_ + entries_.size() * sizeof(Entry); }

 private:
  struct Entry {
    // This is where the update ends in `bytes_`.
    std::uint32_t end : 31;
    std::uint32_t is_row : 1;
    std::uint32_t checksum;
  };

  void translate_to_frames(const std::string& table);
  // Gives the bytes of the entries from `first` up to `end`.
  std::string_view bytes_of(std::size_t first, std::size_t end) const;

  std::uint64_t first_sequence_;
  std::shared_ptr<std::string> bytes_ = std::make_shared<std::string>();
  std::vector<Entry> entries_;
  std::size_t frame_bytes_ = 0;
  bool has_rows_ = false;

  // These are the frames of as many entries as have been asked for, and where each starts.
  std::shared_ptr<std::string> frames_;
  std::vector<std::uint32_t> frame_starts_;
  // This is null unless `packs` has been called since the last update.
  std::shared_ptr<const std::string> packs_;
};

}  // namespace baize::service
