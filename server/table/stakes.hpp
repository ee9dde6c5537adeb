#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/chips.hpp"
#include "table/labels.hpp"
#include "table/zones.hpp"

namespace baize::table {

// The running sum of each owner's chips in each zone, which can be read by owner and by zone. Chips
// that count for no zone are summed under kNoZone. A stake lasts as long as it has a chip.
class Stakes {
 public:
  struct Stake {
    ZoneNumber zone;
    // This is where the owner stands in the zone's list of owners.
    std::uint32_t place;
    Total total;
  };

  void add(const Chip& chip);
  void subtract(const Chip& chip);

  Total of(Label owner, ZoneNumber zone) const;
  // Gives an owner's stakes by rising zone number.
  std::span<const Stake> of(Label owner) const;
  // Gives the owners who have a stake in the zone, in no order.
  std::span<const Label> owners(ZoneNumber zone) const;

 private:
  // This is indexed by the owner's label.
  std::vector<std::vector<Stake>> by_owner_;
  // This is indexed by zone number.
  std::vector<std::vector<Label>> owners_;
};

}  // namespace baize::table
