#pragma once

#include <map>
#include <span>
#include <string_view>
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
    Total total;
  };
  // The keys are the texts of the labels.
  using Owners = std::map<std::string_view, Label>;

  // A chip's label must last until the chip has been subtracted.
  void add(const Chip& chip, const Labels& labels);
  void subtract(const Chip& chip, const Labels& labels);

  Total of(Label owner, ZoneNumber zone) const;
  // Gives an owner's stakes by rising zone number.
  std::span<const Stake> of(Label owner) const;
  // Gives the owners who have a stake in the zone.
  const Owners& owners(ZoneNumber zone) const;

 private:
  // This is indexed by the owner's label.
  std::vector<std::vector<Stake>> by_owner_;
  // This is indexed by zone number. Only a stake's first and last chip change it.
  std::vector<Owners> owners_;
};

}  // namespace baize::table
