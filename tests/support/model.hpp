#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "geometry/shapes.hpp"
#include "support/pictures.hpp"
#include "support/rule_model.hpp"

namespace baize::tests {

// What a command's effect depends on, apart from the table.
struct Circumstances {
  std::uint64_t time = 0;
  // Empty for a dealer.
  std::string player{};
  // Ends with the centres at which the server put the command's drops. The model takes a random
  // throw's spot from here, and throws std::logic_error if the rules forbid that spot.
  std::span<const v1::Point> spots{};
};

// What commands do to a table, as plainly as it can be said. It knows no limits, and its lengths
// must lie on the lattice already.
class Model {
 public:
  Model();

  // Gives nothing, and changes nothing, if the command must be refused.
  std::optional<v1::ChangeResult> apply(const v1::Request& command, const Circumstances& now = {});
  // Gives the house rules that a change would break, if nothing else is wrong with it.
  std::vector<v1::Refusal> breaches(const v1::Change& change, const std::string& player) const;
  // Gives whether the time limit has just sealed the table.
  bool seal_if_due(std::uint64_t time);
  bool is_running_out() const { return !round_.sealed() && round_.deadline() != 0; }

  // Bottom first, with no state.
  const std::vector<v1::Chip>& chips() const { return chips_; }
  const std::map<std::uint32_t, v1::Zone>& zones() const { return zones_; }
  const v1::Round& round() const { return round_; }
  const v1::Settings& settings() const { return settings_; }
  v1::Allowance allowance(const std::string& owner) const;
  v1::TotalsPage totals() const;
  // By round.
  const std::map<std::uint64_t, v1::TotalsPage>& seals() const { return seals_; }
  std::size_t throws_over_budget() const { return throws_over_budget_; }

  // How the table differs from the model in all but states, or nothing if it does not.
  std::string difference(const v1::SnapshotPart& table) const;

 private:
  using Chip = std::vector<v1::Chip>::const_iterator;
  using Grants = google::protobuf::RepeatedPtrField<v1::AllowanceGrant>;

  bool meets(const v1::Request& command, const std::string& player) const;
  bool may(const v1::Change& change, const std::string& player) const;
  bool can(const v1::Change& change, bool knows_spots) const;
  v1::ChangeResult change(const v1::Change& change, const Circumstances& now);
  Wager wager(const v1::Change& change, const std::string& player) const;
  std::optional<v1::ChangeResult> open(const v1::OpenRound& command, std::uint64_t time);
  bool announce(const v1::Request& command);
  bool can_grant(const Grants& grants, bool is_new_round) const;
  v1::ChangeResult grant(const Grants& grants);
  bool replace_settings(const v1::ReplaceSettings& command);
  void set_settings(const v1::Settings& settings);
  bool set_zones(const google::protobuf::RepeatedPtrField<v1::Zone>& zones);
  bool remove_zones(const v1::RemoveZones& command);
  bool removes(const v1::Removal& removal, const v1::Chip& chip) const;
  v1::ChangeResult remove(const v1::Removal& removal);
  void seal();

  // 0 if the table allows no such chip.
  double radius_of(const v1::Drop& drop) const;
  bool is_in_bounds(const v1::Point& center) const;
  bool counts_for(const v1::Zone& zone, const v1::Point& center, double radius) const;
  v1::Point aim(const v1::Zone& zone, double radius, const v1::Point* seen);
  const v1::Chip* budget_target(const v1::Zone& zone, double radius) const;
  void land(v1::Chip chip, const v1::Point& at);
  void assign(v1::Chip& chip) const;

  Chip find(std::uint64_t id) const;
  bool is_exposed(Chip chip) const;
  // 0 if there is no such zone.
  std::uint32_t number_of(const std::string& zone) const;
  std::string zone_name(const v1::Chip& chip) const;

  std::vector<v1::Chip> chips_;
  std::map<std::uint32_t, v1::Zone> zones_;
  v1::Round round_;
  v1::Settings settings_;
  Allowances allowances_;
  std::map<std::uint64_t, v1::TotalsPage> seals_;
  std::uint64_t last_id_ = 0;
  std::uint64_t last_z_ = 0;
  std::size_t throws_over_budget_ = 0;
};

geometry::Shape shape_of(const v1::Shape& shape);
geometry::Circle circle_of(const v1::Chip& chip);

}  // namespace baize::tests
