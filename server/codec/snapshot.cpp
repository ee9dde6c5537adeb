#include "codec/snapshot.hpp"

#include <algorithm>
#include <random>
#include <string_view>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/messages.hpp"
#include "table/context.hpp"

namespace baize::codec {

// Parts are small, so that replies and other tables' updates get through between them.
SnapshotEncoder::SnapshotEncoder(const std::string& name, std::uint64_t epoch,
                                 const table::Table& table, bool includes_covered,
                                 const Limits& limits)
    : part_bytes_(std::min(64 * kKibibyte, limits.page_bytes())), zones_(table.zones()) {
  v1::SnapshotPart& part = *message_.mutable_snapshot();
  part.set_table(name);
  part.set_epoch(epoch);
  part.set_sequence(table.sequence());
  encode(table, *part.mutable_summary());

  const std::vector<table::Slot> slots = includes_covered ? table.slots() : table.pile().visible();
  const table::Labels& labels = table.chips().labels();
  chips_.reserve(slots.size());
  sizes_.reserve(slots.size());
  for (const table::Slot slot : slots) {
    const table::Chip& chip = chips_.emplace_back(table.placed(slot)).chip;
    const std::string& owner = labels.text(chip.owner);
    const std::string& tag = labels.text(chip.tag);
    texts_.append(owner).append(tag);
    sizes_.push_back(
        {static_cast<std::uint32_t>(owner.size()), static_cast<std::uint32_t>(tag.size())});
  }
}

// Each chip is copied, and later encoded with its contacts. What those cost to find depends on the
// zones around the chip, so a few chips are tried for all. They are drawn anew for each state of
// the table, or else a player could lay cheap chips just where the samples fall.
void SnapshotEncoder::count_work(WorkMeter& work) const {
  constexpr std::size_t kSamples = 32;
  work.meet(chips_.size());
  work.encode(chips_.size());
  const std::size_t stride = 1 + chips_.size() / kSamples;
  table::Random random(message_.snapshot().summary().checksum());
  std::uniform_int_distribution<std::size_t> offset(0, stride - 1);
  WorkMeter samples;
  for (std::size_t first = 0; first + stride <= chips_.size(); first += stride)
    zones_.contacts(chips_[first + offset(random)].circle, samples);
  work.add(samples, stride);
}

std::string SnapshotEncoder::next_part() {
  BAIZE_ASSERT(!is_done());
  const auto take_text = [this](std::size_t size) {
    next_text_ += size;
    return std::string_view(texts_).substr(next_text_ - size, size);
  };
  v1::SnapshotPart& part = *message_.mutable_snapshot();
  WorkMeter counted_earlier;
  for (std::size_t bytes = 0; next_chip_ < chips_.size() && bytes < part_bytes_; ++next_chip_) {
    const std::string_view owner = take_text(sizes_[next_chip_].owner);
    const std::string_view tag = take_text(sizes_[next_chip_].tag);
    v1::Chip& chip = *part.add_chips();
    encode(chips_[next_chip_], owner, tag,
           zones_.contacts(chips_[next_chip_].circle, counted_earlier), chip);
    bytes += chip.ByteSizeLong();
  }
  part.set_last(next_chip_ == chips_.size());

  std::string frame;
  wire::append_frame(frame, message_);
  part.clear_summary();
  part.clear_chips();
  return frame;
}

}  // namespace baize::codec
