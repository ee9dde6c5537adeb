#include "table/check_chips.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <limits>
#include <string>
#include <utility>

#include "table/check_allowances.hpp"
#include "table/filter.hpp"
#include "table/house_rules.hpp"
#include "table/lattice.hpp"
#include "table/reserve.hpp"
#include "table/stake_changes.hpp"
#include "table/thrower.hpp"

namespace baize::table {
namespace {

// Landing a chip, and writing it to the journal and to the update, costs as much as meeting this
// many chips. The chips that it does meet come on top.
constexpr std::size_t kMetByLanding = 8;

// Checks the steps of one command in order, and builds its plan on the way.
class ChipsCheck {
 public:
  ChipsCheck(const Table& table, const Context& context, Plan& plan)
      : table_(table),
        context_(context),
        work_(context.work),
        chips_(table.chips()),
        limits_(context.limits),
        player_(context.player),
        settings_(table.game().settings),
        thrower_(table, context.random, context.work),
        plan_(plan),
        value_(table.tally().value()) {}

  void check(const ChangeChips& command) && {
    const input::Removal& removal = command.removal;
    const std::size_t named = removal.ids.size() + command.moves.size() + command.drops.size();
    require_at_most(named, limits_.command_chips(player_ != nullptr),
                    player_ != nullptr ? "chips in a player's command" : "chips in a command",
                    root_);
    if (player_ != nullptr && named == 0 && !removal.matching && !removal.all)
      refuse(Code::kNotAllowed, "a player's change must drop, move or remove chips", root_);

    check_removal(removal, root_.child("remove"));
    for (std::size_t index = 0; index < command.moves.size(); ++index)
      check_move(command.moves[index], root_.child("moves", index));
    plan_.drops.reserve(command.drops.size());
    for (std::size_t index = 0; index < command.drops.size(); ++index)
      check_drop(command.drops[index], root_.child("drops", index));
    const std::size_t staying = plan_.clears ? 0 : chips_.size() - plan_.removed.size();
    const Total after{staying + plan_.drops.size(), value_};
    if (!plan_.drops.empty())
      require_at_most(after.count, limits_.chips_per_table, "chips on a table",
                      root_.child("drops"));
    check_stakes(command.reports_stakes);
    plan_repair();
    if (player_ != nullptr) {
      count_meetings_within_command();
      require_within_cap(work_, root_);
      check_reserve(table_, plan_, after, context_, root_);
      plan_.work = &work_;
    }
  }

 private:
  void check_removal(const input::Removal& removal, const Field& field) {
    const int ways = static_cast<int>(!removal.ids.empty()) +
                     static_cast<int>(removal.matching.has_value()) + static_cast<int>(removal.all);
    if (ways > 1) refuse(Code::kInvalidArgument, "set only one of ids, matching and all", field);

    for (std::size_t index = 0; index < removal.ids.size(); ++index) {
      const Field entry = field.child("ids", index);
      plan_.removed.push_back(claim(removal.ids[index], entry));
      check_right_to_remove(plan_.removed.back(), entry);
    }
    if (removal.matching) check_matching(*removal.matching, field.child("matching"));
    if (removal.all && player_ != nullptr)
      refuse(Code::kNotAllowed, "only a dealer may clear a table", field.child("all"));
    plan_.clears = removal.all;
    for (const Slot slot : plan_.removed) value_ -= chips_[slot].value;
    if (plan_.clears) value_ = 0;
  }

  void check_matching(input::Filter matching, const Field& field) {
    if (!matching.zone && !matching.owner && !matching.tag) {
      refuse(Code::kInvalidArgument,
             "name a zone, an owner or a tag, or set `all` to clear the table", field);
    }
    require_right(settings_.players.may_remove, "remove chips", field);
    if (player_ != nullptr) matching.owner = owner(matching.owner.value_or(*player_), field);
    const Filter& filter = filter_.emplace(matching, table_, field);
    for (Slot slot{}; slot < chips_.end(); ++slot) {
      if (filter.matches(chips_[slot])) plan_.removed.push_back(slot);
    }
    work_.scan(index_of(chips_.end()));
  }

  void check_move(const input::Move& move, const Field& field) {
    require_right(settings_.players.may_move, "move chips", field);
    const Slot slot = claim(move.id, field.child("id"));
    require_own(slot, field.child("id"));
    if (!move.to) refuse(Code::kInvalidArgument, "is missing", field.child("to"));
    plan_.moves.push_back(
        {slot, place(*move.to, table_.pile().circle(slot).radius, field.child("to"))});
    check_crowd(plan_.moves.back().landing.circle, field);
  }

  void check_drop(const input::Drop& drop, const Field& field) {
    require_at_most(drop.value, kMaxValue, "for a chip's value", field.child("value"));
    require_at_most(value_ += drop.value, kMaxValue, "for a table's value", field.child("value"));
    require_at_most(drop.owner.size(), limits_.text_bytes, "bytes", field.child("owner"));
    require_at_most(drop.tag.size(), limits_.text_bytes, "bytes", field.child("tag"));
    Plan::Drop planned{{}, drop.value, drop.owner, drop.tag, drop.zone.has_value()};
    if (player_ != nullptr)
      planned.owner = owner(drop.owner.empty() ? *player_ : drop.owner, field);
    if (drop.zone) {
      require_right(settings_.players.may_throw, "throw chips", field.child("zone"));
      const Zone& zone = find_zone(table_.zones(), *drop.zone, field.child("zone"));
      planned.landing = aim(zone, radius(drop, field), field.child("zone"));
    } else {
      if (!drop.at)
        refuse(Code::kInvalidArgument, "is missing, and so is a zone to throw into",
               field.child("at"));
      require_right(settings_.players.may_place, "place chips", field.child("at"));
      planned.landing = place(*drop.at, radius(drop, field), field.child("at"));
    }
    check_crowd(planned.landing.circle, field);
    plan_.drops.push_back(std::move(planned));
  }

  geometry::Length radius(const input::Drop& drop, const Field& parent) const {
    const Field field = parent.child("radius");
    if (!settings_.denominations.empty()) return radius_of_denomination(drop, parent);
    const geometry::Length given = read_chip_radius(drop.radius, field);
    if (player_ != nullptr && given > limits_.player_radius) {
      refuse(Code::kLimitExceeded,
             "the limit is " + to_text(limits_.player_radius) + " for a player's chip", field,
             geometry::to_units(limits_.player_radius));
    }
    return given;
  }

  geometry::Length radius_of_denomination(const input::Drop& drop, const Field& parent) const {
    const auto found = settings_.denominations.find(drop.value);
    if (found == settings_.denominations.end()) {
      std::string values;
      for (const auto& known : settings_.denominations)
        values += (values.empty() ? "" : ", ") + std::to_string(known.first);
      refuse(Code::kNotADenomination,
             std::to_string(drop.value) + " is not one of this table's values: " + values,
             parent.child("value"));
    }
    if (drop.radius != 0 &&
        read_chip_radius(drop.radius, parent.child("radius")) != found->second) {
      refuse(Code::kNotADenomination,
             "must be " + to_text(found->second) + " for this value, or left out",
             parent.child("radius"));
    }
    return found->second;
  }

  Landing place(input::Point point, geometry::Length radius, const Field& field) const {
    const geometry::Point center = read_point(point, field);
    if (!settings_.is_in_bounds(center, work_))
      refuse(Code::kOutOfBounds, "is outside the table's bounds", field);
    return table_.zones().locate({center.x, center.y, radius}, work_);
  }

  Landing aim(const Zone& zone, geometry::Length radius, const Field& field) {
    std::optional<Landing> spot = thrower_.aim(zone, radius);
    if (!spot) {
      refuse(Code::kNoSpot,
             "a chip of radius " + to_text(radius) + " finds no spot that counts for zone \"" +
                 zone.name + "\"",
             field);
    }
    return std::move(*spot);
  }

  void require_right(bool is_granted, const char* action, const Field& field) const {
    if (player_ != nullptr && !is_granted)
      refuse(Code::kNotAllowed, std::string("players may not ") + action + " on this table", field);
  }

  void check_right_to_remove(Slot slot, const Field& field) const {
    const PlayerRights& rights = settings_.players;
    if (player_ == nullptr || (rights.may_remove && is_own(slot))) return;
    if (rights.may_pick) {
      require_exposed(table_, slot, field);
    } else {
      require_right(rights.may_remove, "remove chips", field);
      require_own(slot, field);
    }
  }

  bool is_own(Slot slot) const { return chips_.labels().text(chips_[slot].owner) == *player_; }

  // A player acts as their own subject, and may name no other owner.
  std::string_view owner(std::string_view named, const Field& parent) const {
    if (named != *player_)
      refuse(Code::kNotAllowed, "must be the player's own subject", parent.child("owner"));
    return *player_;
  }

  void require_own(Slot slot, const Field& field) const {
    if (player_ != nullptr && !is_own(slot)) {
      refuse(Code::kNotAllowed, "chip " + std::to_string(chips_[slot].id) + " is not this player's",
             field);
    }
  }

  // Finds a chip that this change has not yet removed or moved.
  Slot claim(std::uint64_t id, const Field& field) {
    const std::optional<Slot> slot = chips_.find(id);
    if (!slot) refuse(Code::kChipNotFound, "there is no chip " + std::to_string(id), field);
    if (plan_.clears || (filter_ && filter_->matches(chips_[*slot])) ||
        !claimed_.insert(*slot).second) {
      refuse(Code::kInvalidArgument,
             "this change already removes or moves chip " + std::to_string(id), field);
    }
    return *slot;
  }

  // Counting the chips that a landing meets takes a search of its own, so it is left out for a
  // dealer, whose work has no limit.
  void check_crowd(const geometry::Circle& circle, const Field& field) {
    work_.meet(kMetByLanding);
    if (player_ == nullptr) {
      if (table_.pile().is_crowded(circle, limits_.crowd)) refuse_crowd("would meet", field);
      return;
    }
    const std::size_t met = table_.pile().count_touching(circle, limits_.crowd, work_);
    if (met > limits_.crowd) refuse_crowd("would meet", field);
    work_.meet(met);
    require_within_cap(work_, root_);
  }

  void check_stakes(bool reports_stakes) {
    const bool is_ruled = has_rules_in_force(table_);
    if (!is_ruled && !settings_.has_allowances && !reports_stakes && !context_.lists_deltas) return;
    const StakeChanges changes(table_, plan_, context_);
    if (is_ruled) check_house_rules(table_, changes, work_, root_);
    plan_.allowances = lowered_allowances(table_, changes);
    if (context_.lists_deltas) plan_.report.stake_deltas = list_deltas(changes, table_.zones());
    work_.encode(plan_.report.stake_deltas.size());
    if (!reports_stakes) return;
    plan_.report.stakes = changed_totals(changes.in_zones(), table_.zones());
    plan_.report.table_stakes = changed_totals(changes.on_table(), table_.zones());
    work_.encode(plan_.report.stakes.size() + plan_.report.table_stakes.size());
  }

  // A chip can also meet those that its own command uncovers, or lands before it. A chip that lands
  // exactly on the one before covers it, and so adds nothing for the next to meet.
  void count_meetings_within_command() {
    boost::container::small_vector<geometry::Circle, 1> earlier;
    if (plan_.repair) {
      for (const coverage::Patch::Chip& chip : plan_.repair->patch.chips)
        earlier.push_back(chip.circle);
    }
    const auto land = [&](const geometry::Circle& circle) {
      if (work_.is_over()) return;
      work_.scan(earlier.size());
      for (const geometry::Circle& other : earlier) work_.meet(touches(other, circle) ? 1 : 0);
      if (earlier.empty() || earlier.back() != circle) earlier.push_back(circle);
    };
    for (const Plan::Move& move : plan_.moves) land(move.landing.circle);
    for (const Plan::Drop& drop : plan_.drops) land(drop.landing.circle);
  }

  // Nothing that players have done may keep a dealer from sweeping. So the crowd limit binds a
  // dealer's removal only on a table where no chip has an owner, as every player's chip does.
  std::size_t crowd_to_uncover() const {
    const bool is_sweep = player_ == nullptr && plan_.moves.empty();
    const bool has_owners = chips_.holding("").count != chips_.size();
    return is_sweep && has_owners ? std::numeric_limits<std::size_t>::max() : limits_.crowd;
  }

  void plan_repair() {
    if (plan_.removed.empty() && plan_.moves.empty()) return;
    // Taking every chip clears the table, which needs no repair.
    if (plan_.removed.size() == chips_.size()) {
      work_.scan(kScansPerSummedChip * chips_.size());
      plan_.removed.clear();
      plan_.clears = true;
      return;
    }
    std::vector<Slot> lifted = plan_.removed;
    for (const Plan::Move& move : plan_.moves) lifted.push_back(move.slot);
    const Field field = root_.child(plan_.removed.empty() ? "moves" : "remove");
    work_.encode(lifted.size());
    require_within_cap(work_, field);
    plan_.repair = table_.pile().plan_removal(std::move(lifted), crowd_to_uncover(), work_);
    require_within_cap(work_, field);
    if (!plan_.repair) refuse_crowd("would uncover a chip that meets", field);
    work_.meet(kMetByLanding * plan_.repair->patch.chips.size());
    // The update will need the contacts of the chips that come to light, which among large polygons
    // can cost more than all the rest.
    if (player_ == nullptr || table_.zones().points() == 0) return;
    for (const coverage::Patch::Chip& chip : plan_.repair->patch.chips) {
      if (!work_.is_over()) table_.zones().contacts(chip.circle, work_);
    }
  }

  [[noreturn]] void refuse_crowd(const std::string& verb, const Field& field) const {
    refuse(Code::kCrowded,
           verb + " more than " + std::to_string(limits_.crowd) + " visible chips, the crowd limit",
           field, static_cast<double>(limits_.crowd));
  }

  const Table& table_;
  const Context& context_;
  WorkMeter& work_;
  const Chips& chips_;
  const Limits& limits_;
  const std::string* player_;
  const Settings& settings_;
  Thrower thrower_;
  const Field root_{"change"};

  Plan& plan_;
  // This is the table's value after the steps so far.
  std::uint64_t value_;
  // These two tell which chips the command has already removed or moved.
  std::optional<Filter> filter_;
  boost::unordered_flat_set<Slot> claimed_;
};

}  // namespace

void require_exposed(const Table& table, Slot slot, const Field& field) {
  if (table.pile().state(slot) == coverage::State::kExposed) return;
  refuse(Code::kNotExposed, "another chip lies on chip " + std::to_string(table.chips()[slot].id),
         field);
}

Plan check_chips(const Table& table, const ChangeChips& command, const Context& context) {
  Plan plan;
  ChipsCheck(table, context, plan).check(command);
  return plan;
}

}  // namespace baize::table
