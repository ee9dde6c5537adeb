#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "geometry/contact.hpp"

namespace baize::tests {
namespace {

geometry::Length steps(double units) {
  return static_cast<geometry::Length>(std::llround(units * 10'000));
}

geometry::Shape shape_of(const v1::Shape& shape) {
  if (shape.has_circle()) {
    const v1::Circle& circle = shape.circle();
    return geometry::Circle{steps(circle.x()), steps(circle.y()), steps(circle.radius())};
  }
  const v1::Rect& rect = shape.rect();
  return geometry::Rect{steps(rect.x()), steps(rect.y()), steps(rect.x() + rect.width()),
                        steps(rect.y() + rect.height())};
}

template <typename Total>
void count(const v1::Chip& chip, Total& total) {
  total.set_count(total.count() + 1);
  total.set_value(total.value() + chip.value());
}

}  // namespace

std::optional<v1::ChangeResult> Model::apply(const v1::Request& command) {
  if (command.has_change()) return change(command.change());
  if (command.has_delete_table()) *this = {};
  if (command.has_create_table() && !set_zones(command.create_table().zones())) return {};
  if (command.has_set_zones() && !set_zones(command.set_zones().zones())) return {};
  if (command.has_remove_zones() && !remove_zones(command.remove_zones())) return {};
  for (v1::Chip& chip : chips_) assign(chip);
  return v1::ChangeResult();
}

std::optional<v1::ChangeResult> Model::change(const v1::Change& change) {
  const v1::Removal& removal = change.remove();
  const auto find = [this](std::uint64_t id) {
    return std::ranges::find(chips_, id, &v1::Chip::id);
  };
  const std::string& zone = removal.matching().zone();
  if (!zone.empty() && number_of(zone) == 0) return {};
  std::set<std::uint64_t> named;
  for (const std::uint64_t id : removal.ids()) {
    if (find(id) == chips_.end() || !named.insert(id).second) return {};
  }
  for (const v1::Move& move : change.moves()) {
    const auto chip = find(move.id());
    if (chip == chips_.end() || removes(removal, *chip) || !named.insert(move.id()).second)
      return {};
  }

  v1::ChangeResult result = remove(removal);
  for (const v1::Move& move : change.moves()) {
    const auto place = find(move.id());
    v1::Chip chip = std::move(*place);
    chips_.erase(place);
    land(std::move(chip), move.to());
  }
  if (!change.drops().empty()) result.set_first_id(last_id_ + 1);
  for (const v1::Drop& drop : change.drops()) {
    v1::Chip chip;
    chip.set_id(++last_id_);
    chip.set_radius(drop.radius());
    chip.set_value(drop.value());
    chip.set_owner(drop.owner());
    chip.set_tag(drop.tag());
    land(std::move(chip), drop.at());
  }
  return result;
}

bool Model::removes(const v1::Removal& removal, const v1::Chip& chip) const {
  if (!removal.has_matching())
    return removal.all() || std::ranges::count(removal.ids(), chip.id()) != 0;
  const v1::Filter& filter = removal.matching();
  return (!filter.has_zone() || filter.zone() == zone_name(chip)) &&
         (!filter.has_owner() || filter.owner() == chip.owner()) &&
         (!filter.has_tag() || filter.tag() == chip.tag());
}

v1::ChangeResult Model::remove(const v1::Removal& removal) {
  std::map<std::pair<std::string, std::string>, v1::OwnerTotal> rows;
  std::erase_if(chips_, [&](const v1::Chip& chip) {
    if (!removes(removal, chip)) return false;
    count(chip, rows[{zone_name(chip), chip.owner()}]);
    return true;
  });
  v1::ChangeResult result;
  for (auto& [names, row] : rows) {
    row.set_zone(names.first);
    row.set_owner(names.second);
    *result.add_removed() = row;
    result.set_removed_count(result.removed_count() + row.count());
    result.set_removed_value(result.removed_value() + row.value());
  }
  return result;
}

void Model::land(v1::Chip chip, const v1::Point& at) {
  chip.set_z(++last_z_);
  chip.set_x(at.x());
  chip.set_y(at.y());
  assign(chip);
  chips_.push_back(std::move(chip));
}

void Model::assign(v1::Chip& chip) const {
  const auto rank = [](const v1::Zone& zone) { return std::pair(-zone.priority(), zone.name()); };
  chip.clear_zone();
  chip.clear_contacts();
  for (const auto& [number, zone] : zones_) {
    const auto contact =
        static_cast<v1::Contact>(geometry::contact(shape_of(zone.shape()), circle_of(chip)));
    if (contact == v1::CONTACT_UNSPECIFIED) continue;
    v1::ZoneContact& entry = *chip.add_contacts();
    entry.set_zone(number);
    entry.set_contact(contact);
    if (contact >= zone.accepts() &&
        (chip.zone() == 0 || rank(zone) < rank(zones_.at(chip.zone()))))
      chip.set_zone(number);
  }
}

bool Model::set_zones(const google::protobuf::RepeatedPtrField<v1::Zone>& zones) {
  for (const v1::Zone& zone : zones) {
    if (std::ranges::count(zones, zone.name(), &v1::Zone::name) > 1) return false;
  }
  for (v1::Zone zone : zones) {
    std::uint32_t number = number_of(zone.name());
    if (number == 0) {
      for (number = 1; zones_.contains(number);) ++number;
    }
    zone.set_number(number);
    if (zone.accepts() == v1::CONTACT_UNSPECIFIED) zone.set_accepts(v1::CONTACT_CENTER);
    zones_[number] = zone;
  }
  return true;
}

bool Model::remove_zones(const v1::RemoveZones& command) {
  for (const std::string& name : command.names()) {
    if (number_of(name) == 0 || std::ranges::count(command.names(), name) > 1) return false;
  }
  for (const std::string& name : command.names()) zones_.erase(number_of(name));
  return true;
}

std::uint32_t Model::number_of(const std::string& zone) const {
  for (const auto& [number, known] : zones_) {
    if (known.name() == zone) return number;
  }
  return 0;
}

std::string Model::zone_name(const v1::Chip& chip) const {
  return chip.zone() == 0 ? "" : zones_.at(chip.zone()).name();
}

std::string Model::difference(const v1::SnapshotPart& table) const {
  v1::SnapshotPart expected = table;
  v1::Summary& summary = *expected.mutable_summary();
  summary.clear_zones();
  summary.clear_totals();
  for (const auto& [number, zone] : zones_) {
    *summary.add_zones() = zone;
    v1::ZoneTotal& total = *summary.add_totals();
    total.set_zone(number);
    for (const v1::Chip& chip : chips_) {
      if (chip.zone() == number) count(chip, total);
    }
  }

  expected.clear_chips();
  std::map<v1::State, std::uint64_t> by_state;
  std::uint64_t value = 0;
  for (const v1::Chip& chip : chips_) {
    const int index = expected.chips_size();
    v1::Chip& added = *expected.add_chips() = chip;
    if (index < table.chips_size()) added.set_state(table.chips(index).state());
    ++by_state[added.state()];
    value += chip.value();
  }
  v1::Counts& counts = *summary.mutable_counts();
  counts.set_exposed(by_state[v1::STATE_EXPOSED]);
  counts.set_partial(by_state[v1::STATE_PARTIAL]);
  counts.set_covered(by_state[v1::STATE_COVERED]);
  counts.set_value(value);
  if (same(expected, table)) return {};
  return "\nmodel: " + expected.ShortDebugString() + "\ntable: " + table.ShortDebugString();
}

geometry::Circle circle_of(const v1::Chip& chip) {
  return {steps(chip.x()), steps(chip.y()), steps(chip.radius())};
}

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
