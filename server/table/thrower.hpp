#pragma once

#include <map>
#include <optional>
#include <utility>

#include "geometry/shapes.hpp"
#include "table/context.hpp"
#include "table/spots.hpp"
#include "table/table.hpp"

namespace baize::table {

// Picks the spots for one command's throws. A draw budget may move them as they land.
class Thrower {
 public:
  Thrower(const Table& table, Random& random, WorkMeter& work)
      : table_(table), random_(random), work_(work) {}

  // Gives a spot within the table's bounds that counts for the zone, if it finds one.
  std::optional<Landing> aim(const Zone& zone, geometry::Length radius);

 private:
  struct Search {
    Spots spots;
    // Once a throw has found a spot, later ones know that it is worth going on.
    bool has_found = false;
  };

  Search& search_for(const Zone& zone, geometry::Length radius);
  std::optional<Landing> scatter(const Zone& zone, Search& search, WorkMeter& work);
  // Gives nothing unless the chip is within the bounds and counts for the zone.
  std::optional<Landing> try_spot(const geometry::Circle& chip, const Zone& zone,
                                  WorkMeter& work) const;

  const Table& table_;
  Random& random_;
  WorkMeter& work_;
  // The throws of one size into one zone share what they have learnt of its shape.
  std::map<std::pair<ZoneNumber, geometry::Length>, Search> searches_;
};

}  // namespace baize::table
