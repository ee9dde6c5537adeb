#include "table/thrower.hpp"

namespace baize::table {
namespace {

using geometry::Circle;
using geometry::Length;
using geometry::Rect;

// Other zones and the table's bounds can rule out spots at which the chip fits. This many tries all
// but surely find one that counts for the zone, if one in fifty does.
constexpr int kTries = 1'024;
// One throw gives up after this much work. That is enough for an arc that is 100 long, and only
// 0.001 wider than the chip.
constexpr std::uint64_t kMaxSearchWork = 20'000;

}  // namespace

std::optional<Landing> Thrower::aim(const Zone& zone, Length radius) {
  if (!zone.is_stack) {
    WorkMeter search(kMaxSearchWork);
    std::optional<Landing> spot = scatter(zone, spots(zone, radius), search);
    work_.add(search);
    if (spot) return spot;
  }
  return try_spot({zone.center.x, zone.center.y, radius}, zone, work_);
}

Spots& Thrower::spots(const Zone& zone, Length radius) {
  // A circle may reach past the range of coordinates.
  Rect area = geometry::grown({}, geometry::kMaxCoordinate);
  if (const auto& bounds = table_.game().settings.bounds)
    area = geometry::clipped(area, geometry::bounds(*bounds));
  return spots_.try_emplace({zone.number, radius}, zone.shape, radius, area).first->second;
}

// Drawing again until a spot counts leaves the spots that do count evenly likely.
std::optional<Landing> Thrower::scatter(const Zone& zone, Spots& spots, WorkMeter& search) {
  for (int tries = 0; tries < kTries && !spots.empty() && !search.is_over();) {
    const std::optional<Circle> chip = spots.draw(random_, search);
    if (!chip) continue;
    if (std::optional<Landing> spot = try_spot(*chip, zone, search)) return spot;
    ++tries;
  }
  // The command's next throw need not repeat the search.
  spots.clear();
  return std::nullopt;
}

std::optional<Landing> Thrower::try_spot(const Circle& chip, const Zone& zone,
                                         WorkMeter& work) const {
  if (!table_.game().settings.is_in_bounds(chip.center(), work)) return std::nullopt;
  Landing landing = table_.zones().locate(chip, work);
  if (landing.zone != zone.number) return std::nullopt;
  return landing;
}

}  // namespace baize::table
