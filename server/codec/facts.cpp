#include "codec/facts.hpp"

#include <array>
#include <utility>

#include "codec/rules.hpp"

namespace baize::codec {
namespace {

void write_kind(const geometry::Circle& circle, stored::Shape& out) {
  out.set_kind(stored::Shape::CIRCLE);
  for (const auto length : {circle.x, circle.y, circle.radius}) out.add_lengths(length);
}

void write_kind(const geometry::Rect& rect, stored::Shape& out) {
  out.set_kind(stored::Shape::RECT);
  for (const auto length : {rect.min_x, rect.min_y, rect.max_x, rect.max_y})
    out.add_lengths(length);
}

void write_kind(const geometry::Polygon& polygon, stored::Shape& out) {
  out.set_kind(stored::Shape::POLYGON);
  for (const std::span<const geometry::Point> ring : polygon.rings()) {
    out.add_ring_sizes(static_cast<std::uint32_t>(ring.size()));
    for (const auto [x, y] : ring) {
      out.add_lengths(x);
      out.add_lengths(y);
    }
  }
}

void write_shape(const geometry::Shape& shape, stored::Shape& out) {
  std::visit([&out](const auto& kind) { write_kind(kind, out); }, shape);
}

}  // namespace

void encode_fact(const table::Table& table, const table::Change& change, stored::Fact& out) {
  out.set_sequence(change.sequence);
  out.set_time(change.time);
  out.set_cleared(change.cleared);
  std::uint64_t previous = 0;
  for (const std::uint64_t id : change.removed)
    out.add_removed(static_cast<std::int64_t>(id - std::exchange(previous, id)));
  for (const table::PlacedChip& moved : change.moved) {
    stored::Move& move = *out.add_moved();
    move.set_id(moved.chip.id);
    move.set_x(moved.circle.x);
    move.set_y(moved.circle.y);
  }
  if (!change.dropped.empty()) {
    ChipWriter writer(table.chips().labels(), *out.mutable_dropped());
    for (const table::PlacedChip& dropped : change.dropped)
      writer.add(dropped.circle, dropped.chip);
  }

  for (const table::ZoneNumber zone : change.zones_removed) out.add_zones_removed(to_integer(zone));
  for (const table::ZoneNumber zone : change.zones_set)
    write_zone(*table.zones().find(zone), *out.add_zones_set());
  if (change.has_new_settings) write_settings(table.game().settings, *out.mutable_settings());
  for (const auto& [owner, value] : change.allowances) add_allowance(owner, value, out);
  if (change.round) write_round(*change.round, *out.mutable_round());
}

void ChipWriter::add(const geometry::Circle& circle, const table::Chip& chip) {
  const std::array<std::int64_t, kNumbersPerChip> numbers{circle.x,
                                                          circle.y,
                                                          circle.radius,
                                                          static_cast<std::int64_t>(chip.value),
                                                          text_number(chip.owner),
                                                          text_number(chip.tag)};
  out_.mutable_numbers()->Add(numbers.begin(), numbers.end());
}

std::int64_t ChipWriter::text_number(table::Label label) {
  if (label == table::Label::kEmpty) return 0;
  if (out_.texts().empty()) {
    first_ = label;
    out_.add_texts(labels_.text(label));
  }
  if (label == first_) return 1;
  const auto [known, is_new] = numbers_.try_emplace(label, out_.texts_size() + 1);
  if (is_new) out_.add_texts(labels_.text(label));
  return known->second;
}

void write_zone(const table::Zone& zone, stored::Zone& out) {
  out.set_name(zone.name);
  out.set_number(to_integer(zone.number));
  write_shape(zone.shape, *out.mutable_shape());
  out.set_priority(zone.priority);
  out.set_accepts(static_cast<std::uint32_t>(zone.accepts));
  out.set_budget(zone.budget);
  out.set_stack(zone.is_stack);
  write_rules(zone.rules, out);
  if (!std::holds_alternative<geometry::Polygon>(zone.shape)) return;
  out.set_center_x(zone.center.x);
  out.set_center_y(zone.center.y);
}

void write_settings(const table::Settings& settings, stored::Settings& out) {
  for (const auto& [value, radius] : settings.denominations) {
    stored::Settings::Denomination& denomination = *out.add_denominations();
    denomination.set_value(value);
    denomination.set_radius(radius);
  }
  if (settings.bounds) write_shape(*settings.bounds, *out.mutable_bounds());
  write_rights(settings.players, out);
  write_rules(settings, out);
}

void add_allowance(const std::string& owner, std::uint64_t value, stored::Fact& out) {
  stored::Allowance& allowance = *out.add_allowances();
  allowance.set_owner(owner);
  allowance.set_value(value);
}

}  // namespace baize::codec
