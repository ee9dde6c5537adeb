#pragma once

// Builders of the common requests. Each returns a plain message, which can be edited before it is
// sent.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"

namespace baize::client {

struct Vertex {
  double x = 0;
  double y = 0;
};

v1::Shape point(double x, double y);
v1::Shape circle(double x, double y, double radius);
v1::Shape rect(double x, double y, double width, double height);
// The last point is joined to the first: polygon({{0, 0}, {4, 0}, {0, 3}}).
v1::Shape polygon(const std::vector<Vertex>& ring);
// A ring within a ring is a hole, and two rings apart are one shape in two places.
v1::Shape polygon_of_rings(const std::vector<std::vector<Vertex>>& rings);
v1::Zone zone(std::string name, v1::Shape shape, std::int32_t priority = 0,
              v1::Contact accepts = v1::CONTACT_CENTER);

// A chip to place with its centre at (x, y). Leave `radius` out on a table with denominations.
struct Placement {
  double x = 0;
  double y = 0;
  double radius = 0;
  std::uint64_t value = 0;
  std::string owner{};
  std::string tag{};
};

// A chip to throw into a zone, where the server picks its spot.
struct Throw {
  std::string zone;
  double radius = 0;
  std::uint64_t value = 0;
  std::string owner{};
  std::string tag{};
};

void add_throw(v1::Change& change, Throw chip);
void add_drop(v1::Change& change, Placement chip);
void add_move(v1::Change& change, std::uint64_t id, double x, double y);

v1::Request create_table(std::string table, const std::vector<v1::Zone>& zones = {},
                         v1::Settings settings = {});
v1::Request delete_table(std::string table);
v1::Request change(std::string table, v1::Change edits = {});
v1::Request place(std::string table, Placement chip);
v1::Request throw_chip(std::string table, Throw chip);
v1::Request move_chip(std::string table, std::uint64_t id, double x, double y);
v1::Request remove_chips(std::string table, const std::vector<std::uint64_t>& ids);
v1::Request remove_matching(std::string table, v1::Filter filter);
v1::Request remove_all(std::string table);
v1::Request set_zones(std::string table, const std::vector<v1::Zone>& zones);
v1::Request remove_zones(std::string table, const std::vector<std::string>& names);
// Replaces all the settings, so one that `settings` leaves out goes back to its default.
v1::Request replace_settings(std::string table, v1::Settings settings);
// Also replaces all the zones, in the same command.
v1::Request replace_settings(std::string table, v1::Settings settings,
                             const std::vector<v1::Zone>& zones);

// How much one owner may stake on the table in one round.
struct Grant {
  std::string owner;
  // The whole allowance, and not an addition to it.
  std::uint64_t value = 0;
  // If this is set and the owner's allowance is another, the command is refused.
  std::optional<std::uint64_t> expected{};
};

// The command is refused unless the table is in `round` and open.
v1::Request grant_allowances(std::string table, std::uint64_t round,
                             const std::vector<Grant>& grants);

struct Opening {
  // The table seals itself after this long. Zero means no time limit.
  std::chrono::milliseconds time_limit{};
  // Removes every chip first.
  bool clear = false;
  // The new round's allowances, on a table whose settings turn them on.
  std::vector<Grant> grants{};
};

// Throws std::invalid_argument if the time limit is negative or above 2^32 - 1 ms. The reply has
// the new round's number in `round()`, and the end of its time limit in `change().deadline()`.
v1::Request open_round(std::string table, Opening opening = {});
v1::Request seal(std::string table);

// These give `round`, which must be the current one, its outcome. The same outcome again is
// accepted. Another is refused, and the refusal's `announced()` has the first.
//
// The round must be sealed before it gets a result.
v1::Request announce(std::string table, std::uint64_t round, std::string result);
// This also seals the round if it is open.
v1::Request void_round(std::string table, std::uint64_t round);

// These add to a command, and nest: in_open_round(throw_chip("t", bet), 7).
v1::Request in_epoch(v1::Request command, std::uint64_t epoch);
// That round, open or sealed.
v1::Request in_round(v1::Request command, std::uint64_t round);
// That round, before its seal: a late bet is refused.
v1::Request in_open_round(v1::Request command, std::uint64_t round);
// Every chip that it moves or removes must be exposed.
v1::Request if_exposed(v1::Request command);
// Bytes that the command's update echoes. Only a dealer may send them.
v1::Request with_note(v1::Request command, std::string note);
// A name under which the command is safe to send again, even from another process.
v1::Request with_key(v1::Request command, std::string key);
// Has the reply list the stakes that the change alters. Throws std::invalid_argument for a command
// that does not drop, move or remove chips.
v1::Request with_stakes(v1::Request change);

// Narrows totals to one zone, one owner or both. An empty zone means the chips that count for none.
struct TotalsFilter {
  std::optional<std::string> zone{};
  std::optional<std::string> owner{};
  // The epoch of the sealed round that is asked for. 0 means the newest table of that name.
  std::uint64_t epoch = 0;
};

// By default, the rounds are those of the newest table of that name. Set at most one of these.
struct RoundsFilter {
  // Only the rounds that were under way in this epoch.
  std::uint64_t epoch = 0;
  // Also the rounds of earlier tables of that name.
  bool all_epochs = false;
};

// Narrows a round's bets to one owner, to the commands that had one key, or both.
struct BetsFilter {
  std::optional<std::string> owner{};
  std::optional<std::string> key{};
  // The round's epoch. 0 means the newest table of that name.
  std::uint64_t epoch = 0;
};

v1::Request list_tables();
v1::Request get_summary(std::string table);
v1::Request list_chips(std::string table, v1::Filter filter = {},
                       const std::vector<v1::State>& states = {});
v1::Request hit(std::string table, v1::Shape probe);
// As they stood at the seal of `round`, or with 0 as they stand now.
v1::Request get_totals(std::string table, std::uint64_t round = 0);
v1::Request get_totals(std::string table, std::uint64_t round, TotalsFilter filter);
// A player can leave `owner` out, to ask for their own.
v1::Request get_allowance(std::string table, std::string owner = {});
// The rounds that are on record, newest first.
v1::Request list_rounds(std::string table, RoundsFilter filter = {});
// The bets of `round`, or with 0 of the last round, oldest first. A player gets only their own.
v1::Request list_bets(std::string table, std::uint64_t round, BetsFilter filter = {});
v1::Request ping();

}  // namespace baize::client
