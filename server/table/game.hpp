#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/work_meter.hpp"
#include "geometry/contact.hpp"
#include "table/allowances.hpp"
#include "table/limits.hpp"

namespace baize::table {

struct PlayerRights {
  bool may_place = true;
  bool may_throw = true;
  bool may_move = true;
  bool may_remove = true;
  bool may_pick = false;
};

struct Settings {
  // This gives the radius for each value. If it is empty, any chip is allowed.
  std::map<std::uint64_t, geometry::Length> denominations;
  std::optional<geometry::Shape> bounds;
  PlayerRights players;
  // These are the table's house rules, which table.proto describes. A limit of 0 is no limit.
  std::uint64_t max = 0;
  std::uint64_t max_total = 0;
  bool has_allowances = false;
  // The rounds that open under these settings are kept for this long, with their bets.
  std::uint32_t record_days = 0;

  bool is_in_bounds(geometry::Point center, WorkMeter& work) const {
    return !bounds || contact(*bounds, {center.x, center.y, 0}, work) != geometry::Contact::kNone;
  }
  // Counts the points of the bounds.
  std::size_t points() const { return bounds ? count_points(*bounds) : 0; }
};

struct Round {
  std::uint64_t number = 1;
  bool is_sealed = false;
  // This is when the time limit seals the round, or 0 if it has none.
  Milliseconds deadline = 0;
  // A sealed round can be given one of these two, once.
  std::optional<std::string> result{};
  bool is_void = false;

  bool is_announced() const { return result || is_void; }
  bool awaits_deadline() const { return !is_sealed && deadline != 0; }
};

// The rules and the rounds of the game on a table.
struct Game {
  Settings settings;
  Round round;
  Allowances allowances;

  // Allowances lapse when they are turned off, and when another round opens.
  void set_settings(Settings new_settings) {
    settings = std::move(new_settings);
    if (!settings.has_allowances) allowances = {};
  }
  void set_round(const Round& new_round) {
    if (new_round.number != round.number) allowances = {};
    round = new_round;
  }
};

}  // namespace baize::table
