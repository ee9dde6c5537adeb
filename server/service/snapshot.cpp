#include "service/snapshot.hpp"

#include <algorithm>

#include "baize/v1/baize.pb.h"
#include "baize/wire/framing.hpp"
#include "table/describe.hpp"

namespace baize::service {

Snapshot::Snapshot(const std::string& name, std::uint64_t epoch, const table::Table& table,
                   bool includes_covered, const Limits& limits)
    : sequence_(table.sequence()), includes_covered_(includes_covered) {
  // Small enough that replies and other tables' updates get through between the parts.
  const std::size_t part_bytes = std::min(64 * kKibibyte, limits.page_bytes());
  v1::ServerMessage message;
  v1::SnapshotPart& part = *message.mutable_snapshot();
  part.set_table(name);
  part.set_epoch(epoch);
  part.set_sequence(sequence_);
  describe(table, *part.mutable_summary());

  std::size_t bytes = 0;
  const auto finish_part = [&] {
    std::string frame;
    wire::append_frame(frame, message);
    parts_.push_back(std::make_shared<const std::string>(std::move(frame)));
    part.clear_summary();
    part.clear_chips();
    bytes = 0;
  };
  for (const table::Slot slot : includes_covered ? table.slots() : table.pile().visible()) {
    if (bytes >= part_bytes) finish_part();
    v1::Chip& chip = *part.add_chips();
    describe(table, slot, chip);
    bytes += chip.ByteSizeLong();
  }
  part.set_last(true);
  finish_part();
  count_ = parts_.size();
}

Slice Snapshot::part(std::size_t index) const {
  const std::lock_guard lock(mutex_);
  return parts_.empty() ? Slice{} : Slice{parts_[index], *parts_[index]};
}

void Snapshot::withdraw() {
  const std::lock_guard lock(mutex_);
  parts_.clear();
}

}  // namespace baize::service
