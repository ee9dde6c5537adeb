#pragma once

// A command asks a table to change. proto/baize/v1/requests.proto says what each kind means.

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/units.hpp"
#include "table/input.hpp"

namespace baize::table {

// Removes chips, then moves chips, and then drops chips.
struct ChangeChips {
  input::Removal removal;
  std::vector<input::Move> moves;
  boost::container::small_vector<input::Drop, 1> drops;
  bool reports_stakes = false;
};

struct CreateTable {
  std::vector<input::Zone> zones;
  input::Settings settings;
};

struct DeleteTable {};

struct SetZones {
  std::vector<input::Zone> zones;
};

struct RemoveZones {
  std::vector<std::string_view> names;
};

struct ReplaceSettings {
  std::optional<input::Settings> settings;
  bool replaces_zones = false;
  std::vector<input::Zone> zones;
};

struct GrantAllowances {
  std::vector<input::AllowanceGrant> grants;
};

struct OpenRound {
  bool clears = false;
  // 0 means that the round has no time limit.
  Milliseconds time_limit = 0;
  std::vector<input::AllowanceGrant> grants;
};

struct SealRound {};

struct Announce {
  std::optional<std::string_view> result;
  bool is_void = false;
};

// What must hold before a command, or the command is refused.
struct Conditions {
  // 0 means any round.
  std::uint64_t round = 0;
  bool is_open = false;
  // Every chip that the command moves or removes must be exposed.
  bool is_exposed = false;
};

struct Command {
  using Body = std::variant<ChangeChips, CreateTable, DeleteTable, SetZones, RemoveZones, OpenRound,
                            SealRound, ReplaceSettings, GrantAllowances, Announce>;

  Body body;
  Conditions conditions{};
  std::string_view note{};
};

}  // namespace baize::table
