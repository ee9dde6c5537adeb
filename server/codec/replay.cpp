#include "codec/replay.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "codec/facts.hpp"
#include "codec/rules.hpp"
#include "geometry/center.hpp"
#include "table/limits.hpp"

namespace baize::codec {
namespace {

using geometry::Length;

void expect(bool condition, const char* problem) {
  if (!condition) throw Damaged(problem);
}

Length read_coordinate(std::int64_t steps) {
  expect(-geometry::kMaxCoordinate <= steps && steps <= geometry::kMaxCoordinate,
         "a coordinate is out of range");
  return static_cast<Length>(steps);
}

geometry::Circle read_circle(std::int64_t x, std::int64_t y, std::int64_t radius,
                             Length min_radius) {
  expect(min_radius <= radius && radius <= geometry::kMaxRadius, "a radius is out of range");
  return {read_coordinate(x), read_coordinate(y), static_cast<Length>(radius)};
}

geometry::Polygon read_polygon(const stored::Shape& shape) {
  std::vector<std::vector<geometry::Point>> rings;
  int next = 0;
  for (const std::uint32_t size : shape.ring_sizes()) {
    expect(size >= geometry::kMinRingPoints &&
               size <= static_cast<std::uint32_t>(shape.lengths_size() - next) / 2,
           "a ring is cut short");
    for (rings.emplace_back(); rings.back().size() < size; next += 2) {
      rings.back().push_back(
          {read_coordinate(shape.lengths(next)), read_coordinate(shape.lengths(next + 1))});
    }
  }
  expect(!rings.empty() && next == shape.lengths_size(), "a polygon's points are in no ring");
  return geometry::Polygon(rings);
}

std::uint64_t read_value(std::uint64_t value) {
  expect(value <= kMaxValue, "a value is out of range");
  return value;
}

geometry::Shape read_shape(const stored::Shape& shape) {
  if (shape.kind() == stored::Shape::POLYGON) return read_polygon(shape);
  const auto& lengths = shape.lengths();
  if (shape.kind() == stored::Shape::CIRCLE && lengths.size() == 3) {
    return read_circle(lengths[0], lengths[1], lengths[2], 0);
  }
  expect(shape.kind() == stored::Shape::RECT && lengths.size() == 4 && lengths[0] <= lengths[2] &&
             lengths[1] <= lengths[3],
         "a shape is neither a circle, a rect nor a polygon");
  return geometry::Rect{read_coordinate(lengths[0]), read_coordinate(lengths[1]),
                        read_coordinate(lengths[2]), read_coordinate(lengths[3])};
}

table::Zone read_zone(const stored::Zone& stored) {
  expect(!stored.name().empty() && stored.number() >= 1 && stored.number() <= kMaxZones &&
             stored.accepts() >= 1 && stored.accepts() <= 3,
         "a zone is out of range");
  table::Zone zone;
  zone.name = stored.name();
  zone.number = static_cast<table::ZoneNumber>(stored.number());
  zone.shape = read_shape(stored.shape());
  zone.center =
      std::holds_alternative<geometry::Polygon>(zone.shape)
          ? geometry::Point{read_coordinate(stored.center_x()), read_coordinate(stored.center_y())}
          : geometry::find_center(zone.shape);
  zone.priority = stored.priority();
  zone.accepts = static_cast<geometry::Contact>(stored.accepts());
  zone.budget = stored.budget();
  zone.is_stack = stored.stack();
  zone.rules = {read_value(stored.min()), read_value(stored.max()), read_value(stored.max_total()),
                stored.group()};
  return zone;
}

table::Settings read_settings(const stored::Settings& stored) {
  table::Settings settings;
  for (const auto& denomination : stored.denominations()) {
    settings.denominations[denomination.value()] =
        read_circle(0, 0, denomination.radius(), 1).radius;
  }
  if (stored.has_bounds()) settings.bounds = read_shape(stored.bounds());
  settings.players = read_rights(stored);
  settings.max = read_value(stored.max());
  settings.max_total = read_value(stored.max_total());
  settings.has_allowances = stored.allowances();
  expect(stored.record_days() <= kMaxRecordDays, "the days of record are out of range");
  settings.record_days = stored.record_days();
  return settings;
}

table::Round read_round(const stored::Round& stored) {
  table::Round round{stored.number(), stored.sealed(), stored.deadline(), {}, stored.voided()};
  if (stored.has_result()) round.result = stored.result();
  return round;
}

table::Slot find_chip(table::Chips& chips, std::uint64_t id) {
  chips.restore_id_order();
  const std::optional<table::Slot> slot = chips.find(id);
  if (!slot) throw Damaged("it names chip " + std::to_string(id) + ", which is not on the table");
  return *slot;
}

std::string_view read_text(const stored::Chips& chips, std::int64_t number) {
  expect(number >= 0 && number <= chips.texts_size(), "a chip names a text that is not there");
  return number == 0 ? std::string_view() : chips.texts(static_cast<int>(number - 1));
}

void replay_drops(const stored::Chips& dropped, table::Contents& contents) {
  const auto& numbers = dropped.numbers();
  const int count = numbers.size() / kNumbersPerChip;
  expect(numbers.size() % kNumbersPerChip == 0 &&
             (dropped.steps().empty() || dropped.steps_size() == 2 * count),
         "a list of chips is cut short");
  table::Chips& chips = contents.chips;
  for (int index = 0; index < count; ++index) {
    if (!dropped.steps().empty()) {
      const table::Chips::Counters last = chips.counters();
      const std::uint64_t id = last.last_id + static_cast<std::uint64_t>(dropped.steps(2 * index));
      const std::uint64_t z =
          last.last_z + static_cast<std::uint64_t>(dropped.steps(2 * index + 1));
      expect(id >= 1 && id <= kMaxValue && z > last.last_z && z <= kMaxValue,
             "a chip is out of order");
      chips.set_counters({id - 1, z - 1});
    }
    const std::int64_t* chip = &numbers[index * kNumbersPerChip];
    contents.circles.push_back(read_circle(chip[0], chip[1], chip[2], 1));
    chips.add(read_value(static_cast<std::uint64_t>(chip[3])), read_text(dropped, chip[4]),
              read_text(dropped, chip[5]));
  }
}

}  // namespace

void replay(const stored::Fact& fact, table::Contents& contents) {
  // The facts of one snapshot share a sequence number.
  expect(contents.sequence == 0 || fact.sequence() - contents.sequence <= 1, "a change is missing");
  contents.sequence = fact.sequence();

  table::Chips& chips = contents.chips;
  if (fact.cleared()) {
    chips.clear();
    contents.circles.clear();
  }
  std::uint64_t id = 0;
  for (const std::int64_t step : fact.removed()) {
    id += static_cast<std::uint64_t>(step);
    chips.remove(find_chip(chips, id));
  }
  for (const stored::Move& move : fact.moved()) {
    const table::Slot slot = find_chip(chips, move.id());
    contents.circles.push_back(
        read_circle(move.x(), move.y(), contents.circles[index_of(slot)].radius, 1));
    chips.lift(slot);
  }
  replay_drops(fact.dropped(), contents);
  if (fact.has_counters())
    chips.set_counters({fact.counters().last_id(), fact.counters().last_z()});
  if (chips.wants_compaction()) contents.compact();

  for (const std::uint32_t number : fact.zones_removed()) {
    const auto zone = static_cast<table::ZoneNumber>(number);
    expect(number <= kMaxZones && contents.zones.find(zone) != nullptr,
           "it removes a zone that is not on the table");
    contents.zones.remove(zone);
  }
  for (const stored::Zone& zone : fact.zones_set()) contents.zones.set(read_zone(zone));

  table::Game& game = contents.game;
  if (fact.has_settings()) game.set_settings(read_settings(fact.settings()));
  if (fact.has_round()) game.set_round(read_round(fact.round()));
  for (const stored::Allowance& allowance : fact.allowances())
    game.allowances.set({allowance.owner(), read_value(allowance.value())});
}

std::pair<std::string, std::int64_t> read_only_chip(const stored::Chips& chips) {
  expect(chips.numbers_size() == kNumbersPerChip, "a bet does not drop one chip");
  return {std::string(read_text(chips, chips.numbers(4))), chips.numbers(3)};
}

void finish_replay(table::Contents& contents) {
  // No table counts this far, and one that did would soon run out of numbers.
  constexpr std::uint64_t kMaxCount = kMaxValue / 2;
  table::Chips& chips = contents.chips;
  expect(std::max({contents.sequence, contents.game.round.number, chips.counters().last_id,
                   chips.counters().last_z}) <= kMaxCount,
         "a counter is out of range");
  chips.restore_id_order();
  expect(chips.is_consistent(), "a chip's id or height is given out twice");
  std::uint64_t value = 0;
  for (table::Slot slot{}; slot < chips.end(); ++slot) {
    if (!chips[slot].is_removed) value += chips[slot].value;
    expect(value <= kMaxValue, "the table's value is out of range");
  }
}

}  // namespace baize::codec
