#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baize/client/mirror.hpp"
#include "baize/v1/baize.pb.h"
#include "geometry/shapes.hpp"

namespace baize::tests {

// What commands do to a table, as plainly as it can be said. It knows no limits and no coverage,
// and its lengths must lie on the lattice already.
class Model {
 public:
  // Gives nothing, and changes nothing, if the command must be refused.
  std::optional<v1::ChangeResult> apply(const v1::Request& command);

  // Bottom first, with no state.
  const std::vector<v1::Chip>& chips() const { return chips_; }
  const std::map<std::uint32_t, v1::Zone>& zones() const { return zones_; }

  // How the table differs from the model in all but states, or nothing if it does not.
  std::string difference(const v1::SnapshotPart& table) const;

 private:
  std::optional<v1::ChangeResult> change(const v1::Change& change);
  bool set_zones(const google::protobuf::RepeatedPtrField<v1::Zone>& zones);
  bool remove_zones(const v1::RemoveZones& command);
  bool removes(const v1::Removal& removal, const v1::Chip& chip) const;
  v1::ChangeResult remove(const v1::Removal& removal);
  void land(v1::Chip chip, const v1::Point& at);
  void assign(v1::Chip& chip) const;
  // 0 if there is no such zone.
  std::uint32_t number_of(const std::string& zone) const;
  std::string zone_name(const v1::Chip& chip) const;

  std::vector<v1::Chip> chips_;
  std::map<std::uint32_t, v1::Zone> zones_;
  std::uint64_t last_id_ = 0;
  std::uint64_t last_z_ = 0;
};

geometry::Circle circle_of(const v1::Chip& chip);

// What a mirror holds, in the form that TestClient::look gives.
v1::SnapshotPart picture_of(const client::Mirror& mirror);
v1::SnapshotPart without_covered(v1::SnapshotPart table);
// Whether the mirror equals the table in all that it is meant to hold.
bool shows(const client::Mirror& mirror, const v1::SnapshotPart& table);

bool same(const google::protobuf::Message& left, const google::protobuf::Message& right);

}  // namespace baize::tests
