#include "support/pictures.hpp"

#include <algorithm>

namespace baize::tests {

v1::SnapshotPart picture_of(const client::Mirror& mirror) {
  v1::SnapshotPart whole;
  whole.set_epoch(mirror.epoch());
  whole.set_sequence(mirror.sequence());
  v1::Summary& summary = *whole.mutable_summary();
  *summary.mutable_counts() = mirror.counts();
  for (const auto& [number, zone] : mirror.zones()) *summary.add_zones() = zone;
  for (const auto& [number, total] : mirror.totals()) *summary.add_totals() = total;
  summary.set_checksum(mirror.checksum());
  *summary.mutable_round() = mirror.round();
  *summary.mutable_settings() = mirror.settings();
  for (const v1::Chip& chip : mirror.chips()) *whole.add_chips() = chip;
  return whole;
}

v1::SnapshotPart without_covered(v1::SnapshotPart table) {
  auto& chips = *table.mutable_chips();
  const auto is_covered = [](const v1::Chip& chip) { return chip.state() == v1::STATE_COVERED; };
  chips.erase(std::remove_if(chips.begin(), chips.end(), is_covered), chips.end());
  return table;
}

bool shows(const client::Mirror& mirror, const v1::SnapshotPart& table) {
  return same(picture_of(mirror), mirror.includes_covered() ? table : without_covered(table));
}

bool same(const google::protobuf::Message& left, const google::protobuf::Message& right) {
  return left.SerializeAsString() == right.SerializeAsString();
}

}  // namespace baize::tests
