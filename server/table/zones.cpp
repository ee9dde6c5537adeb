#include "table/zones.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace baize::table {
namespace {

// Finding a chip's contact with one zone costs about as much as this many scans, apart from what a
// polygon counts for its edges.
constexpr std::size_t kScansPerContact = 4;

}  // namespace

ZoneNumber Zones::set(Zone zone) {
  if (zone.number == kNoZone) {
    const Zone* old = find(zone.name);
    zone.number = old != nullptr ? old->number : lowest_free_number();
  }
  const ZoneNumber number = zone.number;
  if (find(number) != nullptr) remove(number);
  zones_with_rules_ += zone.rules.empty() ? 0 : 1;
  points_ += geometry::count_points(zone.shape);
  by_name_.insert(position_by_name(zone.name), number);
  zones_.insert(zones_.begin() + static_cast<std::ptrdiff_t>(position(number)), std::move(zone));
  by_place_.reset();
  return number;
}

ZoneNumber Zones::lowest_free_number() const {
  std::size_t number = 1;
  while (number <= zones_.size() && to_integer(zones_[number - 1].number) == number) ++number;
  return static_cast<ZoneNumber>(number);
}

void Zones::remove(ZoneNumber number) {
  const Zone* zone = find(number);
  BAIZE_ASSERT(zone != nullptr);
  zones_with_rules_ -= zone->rules.empty() ? 0 : 1;
  points_ -= geometry::count_points(zone->shape);
  std::erase(by_name_, number);
  zones_.erase(zones_.begin() + static_cast<std::ptrdiff_t>(position(number)));
  by_place_.reset();
}

std::size_t Zones::position(ZoneNumber number) const {
  // Unless a zone has been removed, the numbers have no gap.
  const std::size_t usual = std::size_t{to_integer(number)} - 1;
  if (usual < zones_.size() && zones_[usual].number == number) return usual;
  const auto is_lower = [number](const Zone& zone) { return zone.number < number; };
  return static_cast<std::size_t>(std::partition_point(zones_.begin(), zones_.end(), is_lower) -
                                  zones_.begin());
}

std::vector<ZoneNumber>::const_iterator Zones::position_by_name(std::string_view name) const {
  const auto is_lower = [&](ZoneNumber number) { return zones_[position(number)].name < name; };
  return std::partition_point(by_name_.begin(), by_name_.end(), is_lower);
}

const Zone* Zones::find(ZoneNumber number) const {
  if (number == kNoZone) return nullptr;
  const std::size_t index = position(number);
  return index < zones_.size() && zones_[index].number == number ? &zones_[index] : nullptr;
}

const Zone* Zones::find(std::string_view name) const {
  const auto found = position_by_name(name);
  if (found == by_name_.end()) return nullptr;
  const Zone& zone = zones_[position(*found)];
  return zone.name == name ? &zone : nullptr;
}

std::string_view Zones::name(ZoneNumber number) const {
  const Zone* zone = find(number);
  return zone == nullptr ? std::string_view() : zone->name;
}

const geometry::BoxTree& Zones::by_place() const {
  if (by_place_) return *by_place_;
  std::vector<geometry::Rect> boxes;
  boxes.reserve(zones_.size());
  for (const Zone& zone : zones_) boxes.push_back(geometry::bounds(zone.shape));
  return by_place_.emplace(boxes);
}

ZoneContacts Zones::contacts(const geometry::Circle& chip, WorkMeter& work) const {
  ZoneContacts found;
  if (zones_.empty()) return found;
  by_place().for_each_touching(geometry::bounds(chip), work, [&](std::size_t index) {
    work.scan(kScansPerContact);
    const geometry::Contact contact = geometry::contact(zones_[index].shape, chip, work);
    if (contact != geometry::Contact::kNone) found.push_back({zones_[index].number, contact});
  });
  std::ranges::sort(found, {}, &ZoneContact::zone);
  return found;
}

Landing Zones::locate(const geometry::Circle& chip, WorkMeter& work) const {
  Landing landing{chip, kNoZone, contacts(chip, work)};
  const Zone* best = nullptr;
  for (const auto& [number, contact] : landing.contacts) {
    const Zone& zone = zones_[position(number)];
    if (contact < zone.accepts) continue;
    if (best == nullptr || zone.priority > best->priority ||
        (zone.priority == best->priority && zone.name < best->name)) {
      best = &zone;
    }
  }
  if (best != nullptr) landing.zone = best->number;
  return landing;
}

}  // namespace baize::table
