#include "codec/messages.hpp"

#include "codec/rules.hpp"

namespace baize::codec {
namespace {

using coverage::State;
using geometry::Contact;
using geometry::to_units;

static_assert(static_cast<int>(State::kExposed) == v1::STATE_EXPOSED &&
              static_cast<int>(State::kPartial) == v1::STATE_PARTIAL &&
              static_cast<int>(State::kCovered) == v1::STATE_COVERED);
static_assert(static_cast<int>(Contact::kTouch) == v1::CONTACT_TOUCH &&
              static_cast<int>(Contact::kCenter) == v1::CONTACT_CENTER &&
              static_cast<int>(Contact::kInside) == v1::CONTACT_INSIDE);

void encode_kind(const geometry::Circle& circle, v1::Shape& out) {
  v1::Circle& message = *out.mutable_circle();
  message.set_x(to_units(circle.x));
  message.set_y(to_units(circle.y));
  message.set_radius(to_units(circle.radius));
}

void encode_kind(const geometry::Rect& rect, v1::Shape& out) {
  v1::Rect& message = *out.mutable_rect();
  message.set_x(to_units(rect.min_x));
  message.set_y(to_units(rect.min_y));
  message.set_width(to_units(rect.max_x - rect.min_x));
  message.set_height(to_units(rect.max_y - rect.min_y));
}

void encode_point(geometry::Point point, v1::Point& out) {
  out.set_x(to_units(point.x));
  out.set_y(to_units(point.y));
}

void encode_kind(const geometry::Polygon& polygon, v1::Shape& out) {
  for (const std::span<const geometry::Point> points : polygon.rings()) {
    v1::Ring& ring = *out.mutable_polygon()->add_rings();
    for (const geometry::Point point : points) encode_point(point, *ring.add_points());
  }
}

void encode_shape(const geometry::Shape& shape, v1::Shape& out) {
  std::visit([&out](const auto& kind) { encode_kind(kind, out); }, shape);
}

void encode_settings(const table::Settings& settings, v1::Settings& out) {
  for (const auto& [value, radius] : settings.denominations) {
    v1::Denomination& denomination = *out.add_denominations();
    denomination.set_value(value);
    denomination.set_radius(to_units(radius));
  }
  if (settings.bounds) encode_shape(*settings.bounds, *out.mutable_bounds());
  write_rights(settings.players, *out.mutable_players());
  write_rules(settings, out);
}

}  // namespace

void encode(const table::Table& table, const table::PlacedChip& placed,
            const table::ZoneContacts& contacts, v1::Chip& out) {
  const table::Labels& labels = table.chips().labels();
  encode(placed, labels.text(placed.chip.owner), labels.text(placed.chip.tag), contacts, out);
}

void encode(const table::PlacedChip& placed, std::string_view owner, std::string_view tag,
            const table::ZoneContacts& contacts, v1::Chip& out) {
  const auto& [chip, circle, state] = placed;
  out.set_id(chip.id);
  out.set_z(chip.z);
  out.set_x(to_units(circle.x));
  out.set_y(to_units(circle.y));
  out.set_radius(to_units(circle.radius));
  out.set_value(chip.value);
  if (!owner.empty()) out.mutable_owner()->assign(owner);
  if (!tag.empty()) out.mutable_tag()->assign(tag);
  out.set_state(static_cast<v1::State>(state));
  out.set_zone(to_integer(chip.zone));
  encode(contacts, *out.mutable_contacts());
}

void encode(const table::Table& table, v1::Summary& out) {
  encode(table.tally(), *out.mutable_counts());
  for (const table::Zone& zone : table.zones().all()) {
    encode(zone, *out.add_zones());
    encode(zone.number, table.tally().total(zone.number), *out.add_totals());
  }
  out.set_checksum(table.tally().checksum());
  encode(table.game().round, *out.mutable_round());
  encode_settings(table.game().settings, *out.mutable_settings());
}

void count_summary(const table::Table& table, WorkMeter& work) {
  // Each zone comes with its total.
  work.encode(2 * table.zones().all().size());
  work.meet(table.zones().points() + table.game().settings.points());
}

void encode(const table::Table& table, v1::TableEntry& out) {
  out.set_sequence(table.sequence());
  encode(table.tally(), *out.mutable_counts());
  encode(table.game().round, *out.mutable_round());
  // An entry is stored with every commit, and a page holds a thousand of them.
  out.mutable_round()->clear_result();
}

void encode(const table::Zone& zone, v1::Zone& out) {
  out.set_name(zone.name);
  out.set_number(to_integer(zone.number));
  encode_shape(zone.shape, *out.mutable_shape());
  out.set_priority(zone.priority);
  out.set_accepts(static_cast<v1::Contact>(zone.accepts));
  out.set_budget(zone.budget);
  out.set_stack(zone.is_stack);
  if (std::holds_alternative<geometry::Polygon>(zone.shape))
    encode_point(zone.center, *out.mutable_center());
  write_rules(zone.rules, out);
}

void encode(const table::Round& round, v1::Round& out) { write_round(round, out); }

void encode(const table::Tally& tally, v1::Counts& out) {
  out.set_exposed(tally.chips(State::kExposed));
  out.set_partial(tally.chips(State::kPartial));
  out.set_covered(tally.chips(State::kCovered));
  out.set_value(tally.value());
}

void encode(table::ZoneNumber zone, const table::Total& total, v1::ZoneTotal& out) {
  out.set_zone(to_integer(zone));
  out.set_count(total.count);
  out.set_value(total.value);
}

void encode(const table::OwnerTotal& row, v1::OwnerTotal& out) {
  out.set_zone(row.zone);
  out.set_owner(row.owner);
  out.set_count(row.total.count);
  out.set_value(row.total.value);
}

void encode(const table::Allowance& allowance, std::uint64_t stake, v1::Allowance& out) {
  out.set_owner(allowance.owner);
  out.set_value(allowance.value);
  out.set_stake(stake);
}

void encode(const table::ZoneContacts& contacts,
            google::protobuf::RepeatedPtrField<v1::ZoneContact>& out) {
  for (const auto& [zone, contact] : contacts) {
    v1::ZoneContact& entry = *out.Add();
    entry.set_zone(to_integer(zone));
    entry.set_contact(static_cast<v1::Contact>(contact));
  }
}

}  // namespace baize::codec
