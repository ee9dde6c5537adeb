#include "table/describe.hpp"

#include "table/lattice.hpp"

namespace baize::table {

using coverage::State;
using geometry::Contact;

static_assert(static_cast<int>(State::kExposed) == v1::STATE_EXPOSED &&
              static_cast<int>(State::kPartial) == v1::STATE_PARTIAL &&
              static_cast<int>(State::kCovered) == v1::STATE_COVERED);
static_assert(static_cast<int>(Contact::kTouch) == v1::CONTACT_TOUCH &&
              static_cast<int>(Contact::kCenter) == v1::CONTACT_CENTER &&
              static_cast<int>(Contact::kInside) == v1::CONTACT_INSIDE);

void describe(const Table& table, Slot slot, v1::Chip& out) {
  const Chip& chip = table.chips()[slot];
  const geometry::Circle& circle = table.pile().circle(slot);
  out.set_id(chip.id);
  out.set_z(chip.z);
  out.set_x(geometry::to_units(circle.x));
  out.set_y(geometry::to_units(circle.y));
  out.set_radius(geometry::to_units(circle.radius));
  out.set_value(chip.value);
  if (chip.owner != Label::kEmpty) out.set_owner(table.chips().labels().text(chip.owner));
  if (chip.tag != Label::kEmpty) out.set_tag(table.chips().labels().text(chip.tag));
  out.set_state(static_cast<v1::State>(table.pile().state(slot)));
  out.set_zone(chip.zone);
  describe_contacts(table.zones(), circle, *out.mutable_contacts());
}

void describe(const Table& table, v1::Summary& out) {
  describe(table.tally(), *out.mutable_counts());
  for (const Zone& zone : table.zones().all()) {
    describe(zone, *out.add_zones());
    describe(zone.number, table.tally().total(zone.number), *out.add_totals());
  }
  out.set_checksum(table.tally().checksum());
  describe(table.game().round, *out.mutable_round());
  describe(table.game().settings, *out.mutable_settings());
}

void describe(const Zone& zone, v1::Zone& out) {
  out.set_name(zone.name);
  out.set_number(zone.number);
  write_shape(zone.shape, *out.mutable_shape());
  out.set_priority(zone.priority);
  out.set_accepts(static_cast<v1::Contact>(zone.accepts));
  out.set_budget(zone.budget);
  out.set_stack(zone.is_stack);
}

void describe(const Round& round, v1::Round& out) {
  out.set_number(round.number);
  out.set_sealed(round.is_sealed);
  out.set_deadline(round.deadline);
}

void describe(const Settings& settings, v1::Settings& out) {
  for (const auto& [value, radius] : settings.denominations) {
    v1::Denomination& denomination = *out.add_denominations();
    denomination.set_value(value);
    denomination.set_radius(geometry::to_units(radius));
  }
  if (settings.bounds) write_shape(*settings.bounds, *out.mutable_bounds());
  write_rights(settings.players, *out.mutable_players());
}

void describe(const Tally& tally, v1::Counts& out) {
  out.set_exposed(tally.chips(State::kExposed));
  out.set_partial(tally.chips(State::kPartial));
  out.set_covered(tally.chips(State::kCovered));
  out.set_value(tally.value());
}

void describe(ZoneNumber zone, const Total& total, v1::ZoneTotal& out) {
  out.set_zone(zone);
  out.set_count(total.count);
  out.set_value(total.value);
}

void describe(const OwnerTotal& row, v1::OwnerTotal& out) {
  out.set_zone(row.zone);
  out.set_owner(row.owner);
  out.set_count(row.total.count);
  out.set_value(row.total.value);
}

void describe_contacts(const Zones& zones, const geometry::Circle& chip,
                       google::protobuf::RepeatedPtrField<v1::ZoneContact>& out) {
  zones.for_each_contact(chip, [&out](const Zone& zone, Contact contact) {
    v1::ZoneContact& entry = *out.Add();
    entry.set_zone(zone.number);
    entry.set_contact(static_cast<v1::Contact>(contact));
  });
}

}  // namespace baize::table
