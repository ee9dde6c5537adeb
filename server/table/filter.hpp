#pragma once

#include <optional>
#include <string>

#include "baize/v1/requests.pb.h"
#include "table/refusal.hpp"
#include "table/table.hpp"

namespace baize::table {

// Refuses a name that no zone has.
const Zone& find_zone(const Zones& zones, const std::string& name, const Field& field);

// A request's filter, in the terms of one table as it stands.
class Filter {
 public:
  Filter(const v1::Filter& filter, const Table& table, const Field& field);

  bool matches(const Chip& chip) const {
    return !chip.is_removed && (!zone_ || chip.zone == *zone_) &&
           (!owner_ || chip.owner == *owner_) && (!tag_ || chip.tag == *tag_);
  }

 private:
  std::optional<ZoneNumber> zone_;
  std::optional<Label> owner_;
  std::optional<Label> tag_;
};

}  // namespace baize::table
