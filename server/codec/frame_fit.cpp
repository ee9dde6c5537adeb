#include "codec/frame_fit.hpp"

#include <cstddef>

namespace baize::codec {
namespace {

// These bound the encoding of a polygon's point, and of a zone's centre and limits.
constexpr std::size_t kPointBytes = 22;
constexpr std::size_t kRulesBytes = 64;

std::size_t layout_bytes(const table::Zones& zones, const table::Settings& settings) {
  std::size_t bytes = kPointBytes * (zones.points() + settings.points());
  for (const table::Zone& zone : zones.all()) {
    bytes += kRowBytes + zone.name.size() + zone.rules.group.size();
    if (!zone.rules.empty() || geometry::count_points(zone.shape) != 0) bytes += kRulesBytes;
  }
  return bytes;
}

}  // namespace

void require_fits_frame(const table::Table& table, const table::Plan& plan, const Limits& limits,
                        const table::Field& body) {
  if (const std::size_t grants = plan.report.earlier_allowances.size(); grants != 0)
    table::require_at_most(grants, limits.rows_per_frame(), "grants in a command",
                           body.child("grants"));
  if (plan.round && plan.round->result) {
    table::require_at_most(plan.round->result->size(), limits.result_bytes(), "bytes",
                           body.child("result"));
  }
  if (!plan.zone_edit && !plan.settings) return;
  const table::Settings& settings = table.game().settings;
  const std::size_t after = layout_bytes(plan.zone_edit ? plan.zone_edit->zones : table.zones(),
                                         plan.settings ? *plan.settings : settings);
  // The other half of the frame is for a page of chips. A layout that was accepted under a higher
  // limit may still be edited, as long as it does not grow.
  if (after <= layout_bytes(table.zones(), settings)) return;
  table::require_at_most(after, limits.frame_bytes / 2,
                         "bytes for a table's zones and bounds, which is half of a frame", body);
}

}  // namespace baize::codec
