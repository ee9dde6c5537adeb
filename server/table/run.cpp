// Carries out a plan, and works out its net effect.

#include <boost/container/small_vector.hpp>

#include <span>
#include <utility>

#include "base/assert.hpp"
#include "base/prefetch.hpp"
#include "table/table.hpp"

namespace baize::table {

using coverage::State;

// One command in progress. A chip can change its state several times within a command, so this
// remembers how each chip stood before, and reports only the difference.
class Table::Run {
 public:
  Run(Table& table, Change& change)
      : table_(table),
        chips_(table.chips_),
        pile_(table.pile_),
        transitions_(table.transitions_),
        change_(change) {}

  void change_chips(Plan& plan) {
    BAIZE_ASSERT(plan.repair.has_value() == (!plan.removed.empty() || !plan.moves.empty()));
    if (plan.clears) clear();
    if (!plan.removed.empty()) remove(plan.removed);
    for (const Plan::Move& move : plan.moves) uncount(move.slot);
    first_landed_ = chips_.end();
    if (plan.repair) pile_.remove(*plan.repair, transitions_);

    for (const Plan::Move& move : plan.moves) land(chips_.lift(move.slot), move.landing);
    for (Plan::Drop& planned : plan.drops) drop(planned, plan.work);
    apply_transitions(transitions_.size());

    report_new_states();
    change_.dropped.reserve(plan.drops.size());
    Slot slot = first_landed_;
    const auto report_next = [&](Landing& landing, auto& list) {
      list.push_back({table_.placed(slot), std::move(landing.contacts)});
      ++slot;
    };
    for (Plan::Move& move : plan.moves) report_next(move.landing, change_.moved);
    for (Plan::Drop& planned : plan.drops) report_next(planned.landing, change_.dropped);
    report_burials();
  }

  void change_zones(Plan::ZoneEdit& edit) {
    const Zones before = std::exchange(table_.zones_, std::move(edit.zones));
    Zones edited_before;
    Zones edited_after;
    for (const ZoneNumber number : edit.numbers) {
      if (const Zone* zone = before.find(number)) edited_before.set(*zone);
      if (const Zone* zone = table_.zones_.find(number)) {
        edited_after.set(*zone);
        change_.zones_set.push_back(number);
      } else {
        change_.zones_removed.push_back(number);
      }
    }
    for (const Slot slot : table_.slots()) reassign(slot, edited_before, edited_after);
    table_.rebuild_draw_budgets();
  }

  void change_round(const Round& round) {
    table_.game_.set_round(round);
    change_.round = round;
  }

 private:
  struct EarlierState {
    Slot slot;
    State state;
  };
  struct Burial {
    Slot slot;
    std::uint64_t by;
  };

  // These two enter a chip in the running sums, and take it out of them.
  void count(Slot slot) {
    table_.tally_.add(chips_[slot], pile_.circle(slot), pile_.state(slot));
    table_.stakes_.add(chips_[slot], chips_.labels());
    if (is_visible(pile_.state(slot)))
      table_.draw_budgets_.show(chips_[slot], pile_.circle(slot).radius);
  }
  void uncount(Slot slot) {
    table_.tally_.subtract(chips_[slot], pile_.circle(slot), pile_.state(slot));
    table_.stakes_.subtract(chips_[slot], chips_.labels());
    table_.draw_budgets_.hide(chips_[slot], pile_.circle(slot).radius);
  }

  void clear() {
    change_.cleared = true;
    change_.removed_totals = table_.totals();
    chips_.clear();
    pile_ = coverage::Pile();
    table_.tally_.clear();
    table_.stakes_ = Stakes();
    table_.rebuild_draw_budgets();
  }

  void remove(std::span<const Slot> slots) {
    change_.removed_totals = sum_by_owner(chips_, table_.zones_, slots);
    change_.removed.reserve(slots.size());
    for (const Slot slot : slots) {
      change_.removed.push_back(chips_[slot].id);
      uncount(slot);
      chips_.remove(slot);
    }
  }

  void drop(Plan::Drop& drop, WorkMeter* work) {
    const Slot slot = chips_.add(drop.value, drop.owner, drop.tag);
    // A draw budget must know which chips the drop before this one has buried.
    if (!table_.draw_budgets_.empty()) apply_transitions(transitions_.size());
    const std::optional<geometry::Circle> target = budget_target(drop);
    if (target) drop.landing = table_.zones_.locate(*target, work != nullptr ? *work : uncounted_);
    // The check counted the chips at the spot that the throw was aimed at, and not those here.
    if (target && work != nullptr) {
      WorkMeter search;
      work->meet(pile_.count_touching(*target, chips_.size(), search));
    }
    land(slot, drop.landing);
  }

  // Gives the chip that a throw must land on, if its zone's draw budget is used up. That chip
  // counts for the same zone, but may lie outside of bounds that were set after it landed.
  std::optional<geometry::Circle> budget_target(const Plan::Drop& drop) {
    if (!drop.is_thrown) return std::nullopt;
    const auto z = table_.draw_budgets_.target(drop.landing.zone, drop.landing.circle.radius);
    if (!z) return std::nullopt;
    const geometry::Circle& circle = pile_.circle(chips_.first_from(*z));
    if (!table_.game_.settings.is_in_bounds(circle.center(), uncounted_)) return std::nullopt;
    return circle;
  }

  // Puts a chip that was moved or dropped on top of the pile.
  void land(Slot slot, const Landing& landing) {
    chips_[slot].zone = landing.zone;
    const std::size_t of_earlier_chip = transitions_.size();
    const Slot slot_in_pile = pile_.drop(landing.circle, transitions_);
    BAIZE_ASSERT(slot_in_pile == slot);
    count(slot);
    // The chips whose state a drop changes are seldom in the processor's cache. So they are fetched
    // while the next chip lands, and their transitions are applied only after that.
    apply_transitions(of_earlier_chip);
    last_landed_id_ = chips_[slot].id;
    for (const coverage::Transition& transition : transitions_) {
      prefetch(&chips_[transition.slot]);
      prefetch(&pile_.circle(transition.slot));
    }
  }

  // Brings the sums up to date with the first `count` transitions, and drops those. Any burial
  // among them was caused by the chip `last_landed_id_`.
  void apply_transitions(std::size_t count) {
    for (const auto& [slot, from, to] : std::span(transitions_).first(count)) {
      Chip& chip = chips_[slot];
      const geometry::Circle& circle = pile_.circle(slot);
      table_.tally_.change_state(chip, circle, from, to);
      if (from == State::kCovered) table_.draw_budgets_.show(chip, circle.radius);
      if (to == State::kCovered) {
        table_.draw_budgets_.hide(chip, circle.radius);
        burials_.push_back({slot, last_landed_id_});
      }
      // Only a chip's first transition tells how it stood before the command.
      if (slot >= first_landed_ || chip.is_marked) continue;
      chip.is_marked = 1;
      earlier_states_.push_back({slot, from});
    }
    transitions_.erase(transitions_.begin(),
                       transitions_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  // A chip that was uncovered and then buried again has not changed. It keeps its mark, so that
  // `report_burials` leaves it out too.
  void report_new_states() {
    for (const auto& [slot, before] : earlier_states_) {
      const State state = pile_.state(slot);
      if (before == State::kCovered && state == State::kCovered) continue;
      chips_[slot].is_marked = 0;
      if (before == State::kCovered) {
        change_.uncovered.push_back(table_.placed(slot));
      } else if (state != before && state == State::kExposed) {
        change_.exposed.push_back(chips_[slot].id);
      } else if (state != before && state == State::kPartial) {
        change_.partial.push_back(chips_[slot].id);
      }
    }
  }

  void report_burials() {
    for (const auto& [slot, by] : burials_) {
      Chip& chip = chips_[slot];
      if (!chip.is_marked) change_.covered.push_back({chip.id, by});
      chip.is_marked = 0;
    }
  }

  // `before` and `after` hold only the zones that the command edits, as they were and as they are.
  void reassign(Slot slot, const Zones& before, const Zones& after) {
    const geometry::Circle& circle = pile_.circle(slot);
    const ZoneContacts old_contacts = before.contacts(circle, uncounted_);
    const ZoneContacts new_contacts = after.contacts(circle, uncounted_);
    if (old_contacts.empty() && new_contacts.empty()) return;
    const ZoneNumber zone = table_.zones_.locate(circle, uncounted_).zone;
    if (zone == chips_[slot].zone && old_contacts == new_contacts) return;

    uncount(slot);
    chips_[slot].zone = zone;
    count(slot);
    change_.reassigned.push_back(table_.placed(slot));
  }

  Table& table_;
  Chips& chips_;
  coverage::Pile& pile_;
  std::vector<coverage::Transition>& transitions_;
  Change& change_;
  // This takes the work that is charged to nobody.
  WorkMeter uncounted_;

  // The chips from this slot up were moved or dropped by this command.
  Slot first_landed_{};
  std::uint64_t last_landed_id_ = 0;
  boost::container::small_vector<EarlierState, 16> earlier_states_;
  boost::container::small_vector<Burial, 16> burials_;
};

Change Table::run(Plan&& plan, Milliseconds time) {
  Change change;
  change.sequence = ++sequence_;
  change.time = time;
  change.note = plan.note;
  change.deleted = plan.deletes;

  const OwnerTotals stakes_before = plan.compares_stakes ? totals() : OwnerTotals();
  Run run(*this, change);
  run.change_chips(plan);
  if (plan.zone_edit) run.change_zones(*plan.zone_edit);
  change.has_new_settings = plan.settings.has_value();
  if (plan.settings) game_.set_settings(std::move(*plan.settings));
  if (plan.round) run.change_round(*plan.round);
  for (const Allowance& allowance : plan.allowances) game_.allowances.set(allowance);
  change.allowances = std::move(plan.allowances);
  change.report = std::move(plan.report);
  if (plan.compares_stakes) change.report.stake_deltas = difference(stakes_before, totals());
  tally_.take_changes([&](ZoneNumber zone, const Total& total) {
    if (zones_.find(zone) != nullptr) change.totals.push_back({zone, total});
  });

  if (chips_.wants_compaction()) {
    chips_.compact();
    pile_.compact();
  }
  BAIZE_ASSERT(chips_.end() == pile_.end() && transitions_.empty());
  BAIZE_ASSERT(tally_.chips() == chips_.size() && tally_.value() <= kMaxValue);
  return change;
}

}  // namespace baize::table
