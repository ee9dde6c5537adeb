#include "service/stream/history_chunk.hpp"

#include "codec/row_messages.hpp"

namespace baize::service {

void HistoryChunk::append(std::string_view bytes, const codec::EncodedUpdate& update) {
  const bool is_row = update.form == codec::EncodedUpdate::Form::kRow;
  bytes_->append(bytes);
  entries_.push_back({static_cast<std::uint32_t>(bytes_->size()), is_row, update.checksum});
  frame_bytes_ += update.frame_bytes;
  has_rows_ |= is_row;
  all_packs_.clear();
}

void HistoryChunk::shrink() {
  bytes_->shrink_to_fit();
  entries_.shrink_to_fit();
  frames_.shrink_to_fit();
}

std::string_view HistoryChunk::bytes_of(std::size_t first, std::size_t end) const {
  const std::size_t start = first == 0 ? 0 : entries_[first - 1].end;
  return std::string_view(*bytes_).substr(start, entries_[end - 1].end - start);
}

std::string_view HistoryChunk::updates_after(std::uint64_t cursor, const std::string& table) {
  const std::size_t first = cursor + 1 - first_sequence_;
  if (!has_rows_) return bytes_of(first, entries_.size());
  const bool is_first_reading = frame_starts_.empty();
  for (std::size_t index = frame_starts_.size(); index < entries_.size(); ++index) {
    frame_starts_.push_back(static_cast<std::uint32_t>(frames_.size()));
    if (entries_[index].is_row) {
      codec::append_update({table, first_sequence_ + index, bytes_of(index, index + 1)}, frames_);
    } else {
      frames_ += bytes_of(index, index + 1);
    }
  }
  // A chunk that was read in one go may never be added to again.
  if (is_first_reading) frames_.shrink_to_fit();
  return std::string_view(frames_).substr(frame_starts_[first]);
}

std::string_view HistoryChunk::all_packs(const std::string& table) {
  if (all_packs_.empty()) all_packs_ = packs_after(first_sequence_ - 1, table);
  return all_packs_;
}

std::string HistoryChunk::packs_after(std::uint64_t cursor, const std::string& table) const {
  std::string frames;
  // Each run of rows makes a pack, and the frames between them go as they are.
  for (std::size_t first = cursor + 1 - first_sequence_; first < entries_.size();) {
    std::size_t end = first + 1;
    while (end < entries_.size() && entries_[end].is_row == entries_[first].is_row) ++end;
    if (entries_[first].is_row) {
      codec::append_pack({table, first_sequence_ + first, bytes_of(first, end)}, frames);
    } else {
      frames += bytes_of(first, end);
    }
    first = end;
  }
  return frames;
}

}  // namespace baize::service
