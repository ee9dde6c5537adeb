#include "table/check.hpp"

#include <algorithm>

#include "geometry/invariant.hpp"
#include "table/check_change.hpp"
#include "table/filter.hpp"
#include "table/lattice.hpp"
#include "table/refusal.hpp"

namespace baize::table {
namespace {

Zone read_zone(const v1::Zone& message, const Limits& limits, const Field& field) {
  if (message.name().empty()) refuse(v1::CODE_INVALID_ARGUMENT, "is empty", field.child("name"));
  require_at_most(message.name().size(), limits.text_bytes, "bytes", field.child("name"));
  if (!v1::Contact_IsValid(message.accepts())) {
    refuse(v1::CODE_INVALID_ARGUMENT, "must be touch, center or inside", field.child("accepts"));
  }
  Zone zone;
  zone.name = message.name();
  zone.shape = read_shape(message.shape(), field.child("shape"));
  zone.priority = message.priority();
  if (message.accepts() != v1::CONTACT_UNSPECIFIED)
    zone.accepts = static_cast<geometry::Contact>(message.accepts());
  return zone;
}

void note_edited(ZoneNumber number, Plan::ZoneEdit& edit, const Field& field) {
  if (std::find(edit.numbers.begin(), edit.numbers.end(), number) != edit.numbers.end()) {
    refuse(v1::CODE_INVALID_ARGUMENT, "names the same zone as an earlier entry", field);
  }
  edit.numbers.push_back(number);
}

Plan::ZoneEdit check_set_zones(const Table& table,
                               const google::protobuf::RepeatedPtrField<v1::Zone>& zones,
                               const Limits& limits, const Field& root) {
  Plan::ZoneEdit edit{table.zones(), {}};
  // A table that was filled under a higher limit may still have its zones replaced.
  const std::size_t most = std::max(limits.zones_per_table, table.zones().all().size());
  for (int index = 0; index < zones.size(); ++index) {
    const Field field = root.child("zones", index);
    note_edited(edit.zones.set(read_zone(zones[index], limits, field)), edit, field.child("name"));
    require_at_most(edit.zones.all().size(), most, "zones on a table", field);
  }
  return edit;
}

Plan::ZoneEdit check_remove_zones(const Table& table, const v1::RemoveZones& command) {
  Plan::ZoneEdit edit{table.zones(), {}};
  const Field root("remove_zones");
  for (int index = 0; index < command.names_size(); ++index) {
    const Field field = root.child("names", index);
    note_edited(find_zone(table.zones(), command.names(index), field).number, edit, field);
    edit.zones.remove(edit.numbers.back());
  }
  return edit;
}

}  // namespace

Plan check(const Table& table, const v1::Request& request, const Terms& terms) {
  const Limits& limits = terms.limits;
  require_at_most(request.note().size(), limits.note_bytes, "bytes", Field("note"));
  Plan plan;
  switch (request.body_case()) {
    case v1::Request::kChange:
      return check_change(table, request.change(), terms);
    case v1::Request::kCreateTable:
      plan.zone_edit =
          check_set_zones(table, request.create_table().zones(), limits, Field("create_table"));
      break;
    case v1::Request::kDeleteTable:
      plan.clears = true;
      break;
    case v1::Request::kSetZones:
      plan.zone_edit =
          check_set_zones(table, request.set_zones().zones(), limits, Field("set_zones"));
      break;
    case v1::Request::kRemoveZones:
      plan.zone_edit = check_remove_zones(table, request.remove_zones());
      break;
    default:
      invariant_failed("a command", __FILE__, __LINE__);
  }
  return plan;
}

}  // namespace baize::table
