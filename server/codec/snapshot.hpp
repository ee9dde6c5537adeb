#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "codec/limits.hpp"
#include "table/table.hpp"

namespace baize::codec {

// Encodes a table for a new watcher, as frames that each hold one SnapshotPart. Copying a table's
// chips is far quicker than encoding them. So the constructor makes a copy, and the table can go on
// while another thread encodes that. One thread at a time may use it.
class SnapshotEncoder {
 public:
  SnapshotEncoder(const std::string& name, std::uint64_t epoch, const table::Table& table,
                  bool includes_covered, const Limits& limits);

  std::size_t chips() const { return chips_.size(); }
  // Estimates the work of copying and encoding all the chips.
  void count_work(WorkMeter& work) const;
  // Tells whether the last part has been given.
  bool is_done() const { return message_.snapshot().last(); }
  std::string next_part();

 private:
  struct TextSizes {
    std::uint32_t owner;
    std::uint32_t tag;
  };

  const std::size_t part_bytes_;
  const table::Zones zones_;
  v1::ServerMessage message_;
  std::vector<table::PlacedChip> chips_;
  // `texts_` holds each chip's owner and tag, one after another, and `sizes_` says where they end.
  std::string texts_;
  std::vector<TextSizes> sizes_;
  std::size_t next_chip_ = 0;
  std::size_t next_text_ = 0;
};

}  // namespace baize::codec
