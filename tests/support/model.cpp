#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <utility>

#include "coverage/pile.hpp"
#include "geometry/center.hpp"
#include "geometry/contact.hpp"

namespace baize::tests {
namespace {

geometry::Length steps(double units) {
  return static_cast<geometry::Length>(std::llround(units * 10'000));
}

template <typename Total>
void count(const v1::Chip& chip, Total& total) {
  total.set_count(total.count() + 1);
  total.set_value(total.value() + chip.value());
}

v1::Point center_of(const v1::Zone& zone) {
  if (zone.has_center()) return zone.center();
  const v1::Shape& shape = zone.shape();
  const v1::Rect& rect = shape.rect();
  v1::Point center;
  center.set_x(shape.has_circle() ? shape.circle().x() : rect.x() + rect.width() / 2);
  center.set_y(shape.has_circle() ? shape.circle().y() : rect.y() + rect.height() / 2);
  return center;
}

// A player's filter matches their own chips alone.
v1::Change as_meant_by(v1::Change change, const std::string& player) {
  if (!player.empty() && change.remove().has_matching() && !change.remove().matching().has_owner())
    change.mutable_remove()->mutable_matching()->set_owner(player);
  return change;
}

bool are_sound(const google::protobuf::RepeatedPtrField<v1::Zone>& zones) {
  return std::ranges::all_of(zones, [&zones](const v1::Zone& zone) {
    const auto allows_min = [&zone](std::uint64_t max) { return max == 0 || zone.min() <= max; };
    return std::ranges::count(zones, zone.name(), &v1::Zone::name) == 1 && allows_min(zone.max()) &&
           allows_min(zone.max_total());
  });
}

geometry::Contact contact_with(const v1::Shape& shape, const v1::Point& center, double radius) {
  return geometry::contact(shape_of(shape), {steps(center.x()), steps(center.y()), steps(radius)});
}

}  // namespace

Model::Model() {
  round_.set_number(1);
  set_settings({});
}

std::optional<v1::ChangeResult> Model::apply(const v1::Request& given, const Circumstances& now) {
  v1::Request command = given;
  if (given.has_change()) *command.mutable_change() = as_meant_by(given.change(), now.player);
  if (!meets(command, now.player)) return {};
  if (command.has_change()) {
    if (!can(command.change(), !now.spots.empty()) || !may(command.change(), now.player) ||
        !breaches(command.change(), now.player).empty()) {
      return {};
    }
    return change(command.change(), now);
  }
  if (command.has_open_round()) return open(command.open_round(), now.time);
  if (command.has_grant_allowances()) {
    const Grants& grants = command.grant_allowances().grants();
    if (command.conditions().round() == 0 || round_.sealed() || !can_grant(grants, false))
      return {};
    return grant(grants);
  }
  if (command.has_announce() && !announce(command)) return {};
  if (command.has_seal() && !round_.sealed()) seal();
  if (command.has_delete_table()) *this = {};
  if (command.has_create_table()) {
    if (!set_zones(command.create_table().zones())) return {};
    set_settings(command.create_table().settings());
  }
  if (command.has_set_zones() && !set_zones(command.set_zones().zones())) return {};
  if (command.has_remove_zones() && !remove_zones(command.remove_zones())) return {};
  if (command.has_replace_settings() && !replace_settings(command.replace_settings())) return {};
  for (v1::Chip& chip : chips_) assign(chip);
  return v1::ChangeResult();
}

std::optional<v1::ChangeResult> Model::open(const v1::OpenRound& command, std::uint64_t time) {
  if (!command.grants().empty() && !can_grant(command.grants(), true)) return {};
  if (settings_.allowances() && !command.clear() && !chips_.empty()) return {};
  round_.set_number(round_.number() + 1);
  round_.set_sealed(false);
  round_.clear_result();
  round_.clear_voided();
  round_.set_deadline(command.milliseconds() == 0 ? 0 : time + command.milliseconds());
  allowances_.clear();
  grant(command.grants());
  v1::Removal removal;
  removal.set_all(command.clear());
  v1::ChangeResult result = remove(removal);
  result.set_deadline(round_.deadline());
  return result;
}

bool Model::announce(const v1::Request& command) {
  const v1::Announce& outcome = command.announce();
  if (command.conditions().round() == 0) return false;
  if (round_.has_result() || round_.voided())
    return outcome.result() == round_.result() && outcome.voided() == round_.voided();
  if (outcome.has_result() && !round_.sealed()) return false;
  if (!round_.sealed()) seal();
  if (outcome.has_result()) round_.set_result(outcome.result());
  round_.set_voided(outcome.voided());
  return true;
}

bool Model::can_grant(const Grants& grants, bool is_new_round) const {
  return settings_.allowances() && std::ranges::all_of(grants, [&](const v1::AllowanceGrant& one) {
           const v1::Allowance old = is_new_round ? v1::Allowance() : allowance(one.owner());
           return std::ranges::count(grants, one.owner(), &v1::AllowanceGrant::owner) == 1 &&
                  one.value() >= old.stake() &&
                  (!one.has_expected() || one.expected() == old.value());
         });
}

v1::ChangeResult Model::grant(const Grants& grants) {
  v1::ChangeResult result;
  for (const v1::AllowanceGrant& one : grants) {
    *result.add_earlier_allowances() = allowance(one.owner());
    allowances_[one.owner()] = one.value();
  }
  return result;
}

v1::Allowance Model::allowance(const std::string& owner) const {
  v1::Allowance allowance;
  allowance.set_owner(owner);
  if (allowances_.contains(owner)) allowance.set_value(allowances_.at(owner));
  allowance.set_stake(sum_of(chips_, owner).value());
  return allowance;
}

bool Model::replace_settings(const v1::ReplaceSettings& command) {
  if (!are_sound(command.zones())) return false;
  if (command.replace_zones()) {
    std::erase_if(zones_, [&](const auto& entry) {
      return std::ranges::count(command.zones(), entry.second.name(), &v1::Zone::name) == 0;
    });
    set_zones(command.zones());
  }
  set_settings(command.settings());
  return true;
}

void Model::set_settings(const v1::Settings& settings) {
  settings_ = settings;
  if (!settings.allowances()) allowances_.clear();
  if (settings.has_players()) return;
  v1::PlayerRights& rights = *settings_.mutable_players();
  rights.set_may_place(true);
  rights.set_may_throw(true);
  rights.set_may_move(true);
  rights.set_may_remove(true);
}

std::vector<v1::Refusal> Model::breaches(const v1::Change& change,
                                         const std::string& player) const {
  if (round_.sealed() || !can(as_meant_by(change, player), true)) return {};
  return broken_rules(wager(as_meant_by(change, player), player), zones_, settings_, allowances_);
}

// A throw counts for its zone, wherever it lands.
Wager Model::wager(const v1::Change& change, const std::string& player) const {
  Wager wager{chips_, {}, {}, {}};
  const auto arrive = [&](v1::Chip chip, const v1::Point* at) {
    if (at != nullptr) {
      chip.set_x(at->x());
      chip.set_y(at->y());
      assign(chip);
    }
    wager.after.push_back(chip);
    return chip.zone();
  };
  for (const v1::Chip& chip : chips_) {
    const auto move = std::ranges::find(change.moves(), chip.id(), &v1::Move::id);
    if (!removes(change.remove(), chip)) {
      const std::uint32_t zone = arrive(chip, move == change.moves().end() ? nullptr : &move->to());
      if (zone != chip.zone())
        wager.judged.insert({{chip.owner(), zone}, {chip.owner(), chip.zone()}});
    } else if (player.empty() || chip.owner() != player) {
      wager.taken[chip.owner()] += chip.value();
    } else if (settings_.players().may_remove()) {
      wager.judged.emplace(player, chip.zone());
    }
  }
  for (const v1::Drop& drop : change.drops()) {
    v1::Chip chip;
    chip.set_radius(radius_of(drop));
    chip.set_value(drop.value());
    chip.set_owner(player.empty() ? drop.owner() : player);
    chip.set_zone(number_of(drop.zone()));
    wager.judged.emplace(chip.owner(), arrive(chip, drop.has_at() ? &drop.at() : nullptr));
  }
  return wager;
}

bool Model::meets(const v1::Request& command, const std::string& player) const {
  const v1::Conditions& conditions = command.conditions();
  if (!player.empty() && !command.has_change()) return false;
  if (conditions.round() != 0 && conditions.round() != round_.number()) return false;
  if (round_.sealed() && (conditions.open() || !player.empty())) return false;
  if (!conditions.exposed()) return true;
  for (auto chip = chips_.begin(); chip != chips_.end(); ++chip) {
    const bool is_lifted =
        command.has_delete_table() || command.open_round().clear() ||
        removes(command.change().remove(), *chip) ||
        std::ranges::count(command.change().moves(), chip->id(), &v1::Move::id) != 0;
    if (is_lifted && !is_exposed(chip)) return false;
  }
  return true;
}

// Whether a dealer could make the change.
bool Model::can(const v1::Change& change, bool knows_spots) const {
  const v1::Removal& removal = change.remove();
  const std::string& zone = removal.matching().zone();
  if (!zone.empty() && number_of(zone) == 0) return false;
  std::set<std::uint64_t> named;
  for (const std::uint64_t id : removal.ids()) {
    if (find(id) == chips_.end() || !named.insert(id).second) return false;
  }
  for (const v1::Move& move : change.moves()) {
    const auto chip = find(move.id());
    if (chip == chips_.end() || removes(removal, *chip) || !named.insert(move.id()).second ||
        !is_in_bounds(move.to())) {
      return false;
    }
  }
  return std::ranges::all_of(change.drops(), [&](const v1::Drop& drop) {
    if (radius_of(drop) == 0) return false;
    if (drop.has_at()) return is_in_bounds(drop.at());
    if (number_of(drop.zone()) == 0) return false;
    const v1::Zone& target = zones_.at(number_of(drop.zone()));
    return (knows_spots && !target.stack()) ||
           counts_for(target, center_of(target), radius_of(drop));
  });
}

bool Model::may(const v1::Change& change, const std::string& player) const {
  if (player.empty()) return true;
  const v1::PlayerRights& rights = settings_.players();
  const v1::Removal& removal = change.remove();
  const auto may_take = [&](std::uint64_t id) {
    return (rights.may_remove() && find(id)->owner() == player) ||
           (rights.may_pick() && is_exposed(find(id)));
  };
  const auto may_move = [&](const v1::Move& move) {
    return rights.may_move() && find(move.id())->owner() == player;
  };
  const auto may_drop = [&](const v1::Drop& drop) {
    return (drop.has_at() ? rights.may_place() : rights.may_throw()) &&
           (drop.owner().empty() || drop.owner() == player);
  };
  const bool is_empty = !change.has_remove() && change.moves().empty() && change.drops().empty();
  return !is_empty && !removal.all() &&
         (!removal.has_matching() ||
          (rights.may_remove() && removal.matching().owner() == player)) &&
         std::ranges::all_of(removal.ids(), may_take) &&
         std::ranges::all_of(change.moves(), may_move) &&
         std::ranges::all_of(change.drops(), may_drop);
}

v1::ChangeResult Model::change(const v1::Change& change, const Circumstances& now) {
  const Wager effect = wager(change, now.player);
  for (const auto& [owner, taken] : effect.taken)
    allowances_[owner] -= std::min(allowances_[owner], taken);
  v1::ChangeResult result = remove(change.remove());
  if (change.report_stakes()) report_stakes(effect, zones_, result);
  for (const v1::Move& move : change.moves()) {
    const auto place = find(move.id());
    v1::Chip chip = *place;
    chips_.erase(place);
    land(std::move(chip), move.to());
  }
  if (!change.drops().empty()) result.set_first_id(last_id_ + 1);
  auto left = static_cast<std::size_t>(change.drops_size());
  for (const v1::Drop& drop : change.drops()) {
    v1::Chip chip;
    chip.set_id(++last_id_);
    chip.set_radius(radius_of(drop));
    chip.set_value(drop.value());
    chip.set_owner(now.player.empty() ? drop.owner() : now.player);
    chip.set_tag(drop.tag());
    const v1::Point* seen =
        left <= now.spots.size() ? &now.spots[now.spots.size() - left] : nullptr;
    --left;
    const v1::Point at =
        drop.has_at() ? drop.at() : aim(zones_.at(number_of(drop.zone())), chip.radius(), seen);
    land(std::move(chip), at);
  }
  return result;
}

double Model::radius_of(const v1::Drop& drop) const {
  if (settings_.denominations().empty()) return drop.radius();
  for (const v1::Denomination& known : settings_.denominations()) {
    if (known.value() == drop.value() && (drop.radius() == 0 || drop.radius() == known.radius()))
      return known.radius();
  }
  return 0;
}

bool Model::is_in_bounds(const v1::Point& center) const {
  return !settings_.has_bounds() ||
         contact_with(settings_.bounds(), center, 1) >= geometry::Contact::kCenter;
}

bool Model::counts_for(const v1::Zone& zone, const v1::Point& center, double radius) const {
  v1::Chip chip;
  chip.set_x(center.x());
  chip.set_y(center.y());
  chip.set_radius(radius);
  assign(chip);
  return is_in_bounds(center) && chip.zone() == zone.number();
}

v1::Point Model::aim(const v1::Zone& zone, double radius, const v1::Point* seen) {
  v1::Point spot = center_of(zone);
  if (zone.stack() || seen == nullptr) return spot;
  if (const v1::Chip* target = budget_target(zone, radius)) {
    v1::Point on_target;
    on_target.set_x(target->x());
    on_target.set_y(target->y());
    if (is_in_bounds(on_target)) {
      ++throws_over_budget_;
      return on_target;
    }
  }
  const bool is_inside = contact_with(zone.shape(), *seen, radius) == geometry::Contact::kInside;
  if (!counts_for(zone, *seen, radius) || !(is_inside || same(*seen, spot)))
    throw std::logic_error("a throw into " + zone.name() + " lands at " + seen->ShortDebugString());
  return *seen;
}

// The engine, which has tests of its own, says afresh what is visible.
const v1::Chip* Model::budget_target(const v1::Zone& zone, double radius) const {
  if (zone.budget() == 0) return nullptr;
  std::vector<geometry::Circle> circles;
  circles.reserve(chips_.size());
  for (const v1::Chip& chip : chips_) circles.push_back(circle_of(chip));
  std::size_t visible = 0;
  const v1::Chip* oldest = nullptr;
  for (const coverage::Slot slot : coverage::Pile(circles).visible()) {
    const v1::Chip& chip = chips_[coverage::index_of(slot)];
    if (chip.zone() != zone.number()) continue;
    ++visible;
    if (oldest == nullptr && chip.radius() == radius) oldest = &chip;
  }
  return visible >= zone.budget() ? oldest : nullptr;
}

bool Model::seal_if_due(std::uint64_t time) {
  if (!is_running_out() || time < round_.deadline()) return false;
  seal();
  return true;
}

void Model::seal() {
  round_.set_sealed(true);
  seals_[round_.number()] = totals();
}

v1::TotalsPage Model::totals() const {
  v1::Removal everything;
  everything.set_all(true);
  v1::TotalsPage page;
  *page.mutable_totals() = Model(*this).remove(everything).removed();
  return page;
}

Model::Chip Model::find(std::uint64_t id) const {
  return std::ranges::find(chips_, id, &v1::Chip::id);
}

bool Model::is_exposed(Chip chip) const {
  return std::none_of(chip + 1, chips_.end(), [own = circle_of(*chip)](const v1::Chip& above) {
    const geometry::Circle other = circle_of(above);
    const auto square = [](std::int64_t length) { return length * length; };
    return square(own.x - other.x) + square(own.y - other.y) < square(own.radius + other.radius);
  });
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
  if (!are_sound(zones)) return false;
  for (v1::Zone zone : zones) {
    std::uint32_t number = number_of(zone.name());
    if (number == 0) {
      for (number = 1; zones_.contains(number);) ++number;
    }
    zone.set_number(number);
    if (zone.accepts() == v1::CONTACT_UNSPECIFIED) zone.set_accepts(v1::CONTACT_CENTER);
    if (zone.shape().has_polygon()) {
      // The search for the centre has tests of its own.
      const auto [x, y] = geometry::find_center(shape_of(zone.shape()));
      zone.mutable_center()->set_x(geometry::to_units(x));
      zone.mutable_center()->set_y(geometry::to_units(y));
    }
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
  *summary.mutable_round() = round_;
  *summary.mutable_settings() = settings_;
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

geometry::Shape shape_of(const v1::Shape& shape) {
  if (shape.has_circle()) {
    const v1::Circle& circle = shape.circle();
    return geometry::Circle{steps(circle.x()), steps(circle.y()), steps(circle.radius())};
  }
  if (shape.has_polygon()) {
    std::vector<std::vector<geometry::Point>> rings;
    for (const v1::Ring& ring : shape.polygon().rings()) {
      rings.emplace_back();
      for (const v1::Point& point : ring.points())
        rings.back().push_back({steps(point.x()), steps(point.y())});
    }
    return geometry::Polygon(rings);
  }
  const v1::Rect& rect = shape.rect();
  return geometry::Rect{steps(rect.x()), steps(rect.y()), steps(rect.x() + rect.width()),
                        steps(rect.y() + rect.height())};
}

geometry::Circle circle_of(const v1::Chip& chip) {
  return {steps(chip.x()), steps(chip.y()), steps(chip.radius())};
}

}  // namespace baize::tests
