#include "service/stream/history_chunk.hpp"

#include "codec/row_messages.hpp"

namespace baize::service {

void HistoryChunk::append(std::string_view bytes, const codec::EncodedUpdate& update) {
  const bool is_row = update.form == codec::EncodedUpdate::Form::kRow;
  bytes_->append(bytes);
  entries_.push_back({static_cast<std::uint32_t>(bytes_->size()), is_row, update.checksum});
  frame_bytes_ += update.frame_bytes;
  has_rows_ |= is_row;
  packs_ = nullptr;
}

void HistoryChunk::shrink() {
  bytes_->shrink_to_fit();
  entries_.shrink_to_fit();
  if (frames_) frames_->shrink_to_fit();
}

std::string_view HistoryChunk::bytes_of(std::size_t first, std::size_t end) const {
  const std::size_t start = first == 0 ? 0 : entries_[first - 1].end;
  return std::string_view(*bytes_).substr(start, entries_[end - 1].end - start);
}

void HistoryChunk::translate_to_frames(const std::string& table) {
  const bool is_first_reading = !frames_;
  if (is_first_reading) frames_ = std::make_shared<std::string>();
  for (std::size_t index = frame_starts_.size(); index < entries_.size(); ++index) {
    frame_starts_.push_back(static_cast<std::uint32_t>(frames_->size()));
    if (entries_[index].is_row) {
      codec::append_update({table, first_sequence_ + index, bytes_of(index, index + 1)}, *frames_);
    } else {
      frames_->append(bytes_of(index, index + 1));
    }
  }
  // A chunk that was read in one go may never be added to again.
  if (is_first_reading) frames_->shrink_to_fit();
}

std::shared_ptr<const std::string> HistoryChunk::updates(const std::string& table) {
  if (!has_rows_) return bytes_;
  translate_to_frames(table);
  return frames_;
}

std::shared_ptr<const std::string> HistoryChunk::packs(const std::string& table) {
  if (!has_rows_) return bytes_;
  if (!packs_) packs_ = std::make_shared<std::string>(packs_after(first_sequence_ - 1, table));
  return packs_;
}

std::string_view HistoryChunk::updates_after(std::uint64_t cursor, const std::string& table) {
  const std::size_t first = cursor + 1 - first_sequence_;
  if (!has_rows_) return bytes_of(first, entries_.size());
  translate_to_frames(table);
  return std::string_view(*frames_).substr(frame_starts_[first]);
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
