#pragma once

#include <cstddef>
#include <cstdint>

#include "baize/v1/watch.pb.h"

namespace baize::client {

// Reads the updates of a pack, one at a time. Mirror::apply takes a reader, and adds the counts,
// totals and checksum that the pack leaves out. The pack must outlive the reader.
class PackReader {
 public:
  // Checks the whole pack, in time that grows only with its size.
  explicit PackReader(const v1::Pack& pack);

  [[nodiscard]] const v1::Pack& pack() const { return pack_; }
  // A malformed pack has no updates to read.
  [[nodiscard]] bool is_malformed() const { return is_malformed_; }
  [[nodiscard]] bool has_next() const { return !is_malformed_ && updates_ < pack_.times_size(); }

  // Replaces `update` with the next one, of which there must be one.
  void read(v1::Update& update);

 private:
  void read_chip(v1::Chip& chip);

  const v1::Pack& pack_;
  bool is_malformed_;
  // These count what has been read so far.
  int updates_ = 0;
  int chips_ = 0;
  int contacts_ = 0;
  int partial_ = 0;
  int covered_ = 0;
  std::size_t note_bytes_ = 0;
  std::uint64_t time_ = 0;
};

}  // namespace baize::client
