#include "table/reserve.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace baize::table {
namespace {

using geometry::Circle;
using geometry::Length;

// A search this wide around any chip still fits the range of the exact predicates.
constexpr Length kMaxSearchRadius = 3 * geometry::kMaxRadius;

std::size_t quarter_crowd(const Limits& limits) { return (limits.crowd + 3) / 4; }

std::string who_holds(std::uint64_t amount, const char* what) {
  return "a player who holds more than " + std::to_string(amount) + what;
}

// Keeps a player from using the second half of the crowd limit. It is not enough to count what the
// player's own chip meets: a ring of chips that hardly touch each other can all touch a chip in its
// middle. So this counts the visible chips that any other chip could meet together with the
// player's.
class CrowdShare {
 public:
  CrowdShare(const Table& table, const Context& context)
      : table_(table),
        context_(context),
        player_(table.chips().labels().find(*context.player)),
        share_(context.limits.crowd - context.limits.crowd / 2) {
    for (const auto& [value, radius] : table.game().settings.denominations)
      largest_ = std::max(largest_, radius);
    if (largest_ != 0) return;
    // With no denominations, the size of other chips is unknown. They are taken to be no larger
    // than the player's own, or than a stack zone that they are thrown into.
    context.work.scan(table.zones().all().size());
    for (const Zone& zone : table.zones().all()) {
      if (zone.is_stack) stacks_.push_back(surroundings(zone));
    }
  }

  // `extra` more chips, which count as the player's, are about to come to light near the circle.
  void check(const Circle& chip, std::size_t extra, const Field& field) const {
    const Length reach = chip.radius + 2 * std::max(chip.radius, largest_);
    check_area({chip.x, chip.y, std::min(reach, kMaxSearchRadius)}, extra, field);
    context_.work.scan(stacks_.size());
    for (const Circle& stack : stacks_) {
      if (geometry::touches(stack, chip)) check_area(stack, extra, field);
    }
  }

 private:
  // Gives a circle about the zone's centre that is twice as wide as the zone.
  static Circle surroundings(const Zone& zone) {
    const geometry::Rect box = geometry::bounds(zone.shape);
    const std::int64_t side = std::max(std::int64_t{box.max_x} - box.min_x,  //
                                       std::int64_t{box.max_y} - box.min_y);
    return {zone.center.x, zone.center.y,
            static_cast<Length>(std::min<std::int64_t>(side, kMaxSearchRadius))};
  }

  void check_area(const Circle& area, std::size_t extra, const Field& field) const {
    const Tally& tally = table_.tally();
    if (tally.chips() - tally.chips(coverage::State::kCovered) + extra <= share_) return;
    const std::vector<Slot> near = table_.pile().visible_touching(area, context_.work);
    require_within_cap(context_.work, field);
    if (near.size() + extra <= share_) return;
    context_.work.scan(near.size());
    const auto is_own = [this](Slot slot) { return table_.chips()[slot].owner == player_; };
    const auto own = static_cast<std::size_t>(std::ranges::count_if(near, is_own));
    if (own + extra <= quarter_crowd(context_.limits)) return;
    refuse(Code::kCrowded,
           "has more than " + std::to_string(share_) + " visible chips around it, the limit for " +
               who_holds(quarter_crowd(context_.limits), " of them"),
           field, static_cast<double>(share_));
  }

  const Table& table_;
  const Context& context_;
  const std::optional<Label> player_;
  const std::size_t share_;
  // This is the radius of the largest denomination, or 0 if there are none.
  Length largest_ = 0;
  std::vector<Circle> stacks_;
};

void check_crowd_share(const Table& table, const Plan& plan, const Context& context,
                       const Field& change) {
  const CrowdShare share(table, context);
  for (std::size_t index = 0; index < plan.moves.size(); ++index)
    share.check(plan.moves[index].landing.circle, 0, change.child("moves", index));
  for (std::size_t index = 0; index < plan.drops.size(); ++index)
    share.check(plan.drops[index].landing.circle, 0, change.child("drops", index));
  if (!plan.repair) return;

  // A crowd could also be built in layers, each hidden under a lid, and then uncovered.
  std::vector<Circle> uncovered;
  for (const coverage::Patch::Chip& chip : plan.repair->patch.chips) {
    if (!is_visible(table.pile().state(chip.slot))) uncovered.push_back(chip.circle);
  }
  const Field field = change.child(plan.removed.empty() ? "moves" : "remove");
  for (const Circle& chip : uncovered) share.check(chip, uncovered.size(), field);
}

}  // namespace

void check_reserve(const Table& table, const Plan& plan, const Total& after, const Context& context,
                   const Field& change) {
  const Limits& limits = context.limits;
  Total holding = table.chips().holding(*context.player);
  holding.count += plan.drops.size();
  for (const Plan::Drop& drop : plan.drops) holding.value += drop.value;

  const Field drops = change.child("drops");
  if (holding.value > limits.ordinary_value && !plan.drops.empty() && after.value > kMaxValue / 2) {
    refuse_over_limit(after.value, kMaxValue / 2,
                      "for a table's value, for " + who_holds(limits.ordinary_value, " in value"),
                      drops);
  }
  const std::size_t max_chips = limits.chips_per_table - limits.chips_per_table / 10;
  if (holding.count > limits.ordinary_chips && !plan.drops.empty() && after.count > max_chips) {
    refuse_over_limit(after.count, max_chips,
                      "chips on a table, for " + who_holds(limits.ordinary_chips, " chips"), drops);
  }
  if (holding.count > quarter_crowd(limits)) check_crowd_share(table, plan, context, change);
}

}  // namespace baize::table
