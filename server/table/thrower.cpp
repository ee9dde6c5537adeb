#include "table/thrower.hpp"

namespace baize::table {
namespace {

using geometry::Circle;
using geometry::Length;
using geometry::Rect;

// Other zones and the table's bounds can rule out spots at which the chip fits. This many tries all
// but surely find one that counts for the zone, if one in a hundred does.
constexpr int kTries = 1'024;
// One throw gives up after this much work. That is enough for an arc of 100 points that is 100
// long, and only 0.001 wider than the chip.
constexpr std::uint64_t kMaxSearchWork = 20'000;
// A search can take a few hundred kilobytes, so a command keeps no more than this many.
constexpr std::size_t kMaxSearches = 64;

}  // namespace

std::optional<Landing> Thrower::aim(const Zone& zone, Length radius) {
  if (!zone.is_stack) {
    WorkMeter work(kMaxSearchWork);
    std::optional<Landing> spot = scatter(zone, search_for(zone, radius), work);
    work_.add(work);
    if (spot) return spot;
  }
  return try_spot({zone.center.x, zone.center.y, radius}, zone, work_);
}

Thrower::Search& Thrower::search_for(const Zone& zone, Length radius) {
  // A circle may reach past the range of coordinates.
  Rect area = geometry::grown({}, geometry::kMaxCoordinate);
  if (const auto& bounds = table_.game().settings.bounds)
    area = geometry::clipped(area, geometry::bounds(*bounds));
  if (searches_.size() > kMaxSearches) searches_.clear();
  const std::pair key(zone.number, radius);
  return searches_.try_emplace(key, Search{Spots(zone.shape, radius, area)}).first->second;
}

// Drawing again until a spot counts leaves the spots that do count evenly likely.
std::optional<Landing> Thrower::scatter(const Zone& zone, Search& search, WorkMeter& work) {
  for (int tries = 0; !search.spots.empty() && !work.is_over();) {
    const std::optional<Circle> chip = search.spots.draw(random_, work);
    if (!chip) continue;
    if (std::optional<Landing> spot = try_spot(*chip, zone, work)) {
      search.has_found = true;
      return spot;
    }
    if (++tries == kTries && !search.has_found) break;
  }
  // If there seems to be no spot, the command's next throw need not repeat the search.
  if (!search.has_found) search.spots.clear();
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
