#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "baize/wire/checksum.hpp"
#include "coverage/state.hpp"
#include "table/chips.hpp"
#include "table/zones.hpp"

namespace baize::table {

// The running sums over a table's chips. To change a chip, subtract it and add it again.
class Tally {
 public:
  void add(const Chip& chip, const geometry::Circle& circle, coverage::State state) {
    count(chip, circle, state, 1);
  }
  void subtract(const Chip& chip, const geometry::Circle& circle, coverage::State state) {
    count(chip, circle, state, ~std::uint64_t{0});
  }

  // This is quicker, and leaves the zone's place in the order of `take_changes` to its own chips.
  void change_state(const Chip& chip, const geometry::Circle& circle, coverage::State from,
                    coverage::State to) {
    count_state(chip, circle, from, ~std::uint64_t{0});
    count_state(chip, circle, to, 1);
  }

  void clear() {
    for (std::size_t zone = 0; zone < zones_.size(); ++zone)
      edit(static_cast<ZoneNumber>(zone)) = {};
    by_state_ = {};
    value_ = 0;
    checksum_ = 0;
  }

  // Calls visit(zone, total) for each zone whose total differs from what it was at the last call.
  // They come in the order in which they were first added to or subtracted from.
  template <typename Visit>
  void take_changes(const Visit& visit) {
    for (const auto& [zone, before] : edited_) {
      ZoneSum& sum = zones_[to_integer(zone)];
      sum.is_edited = false;
      if (zone != kNoZone && sum.total != before) visit(zone, sum.total);
    }
    edited_.clear();
  }

  std::uint64_t chips(coverage::State state) const {
    return by_state_[static_cast<std::size_t>(state)];
  }
  std::uint64_t chips() const { return std::reduce(by_state_.begin(), by_state_.end()); }
  std::uint64_t value() const { return value_; }
  std::uint32_t checksum() const { return checksum_; }
  Total total(ZoneNumber zone) const {
    return to_integer(zone) < zones_.size() ? zones_[to_integer(zone)].total : Total{};
  }

 private:
  struct ZoneSum {
    Total total;
    bool is_edited = false;
  };

  // `sign` is 1 or, in wrapping arithmetic, -1.
  void count(const Chip& chip, const geometry::Circle& circle, coverage::State state,
             std::uint64_t sign) {
    Total& total = edit(chip.zone);
    total.count += sign;
    total.value += sign * chip.value;
    value_ += sign * chip.value;
    count_state(chip, circle, state, sign);
  }

  void count_state(const Chip& chip, const geometry::Circle& circle, coverage::State state,
                   std::uint64_t sign) {
    by_state_[static_cast<std::size_t>(state)] += sign;
    if (!coverage::is_visible(state)) return;
    checksum_ += static_cast<std::uint32_t>(sign) *
                 wire::chip_hash({chip.id, chip.z, circle.x, circle.y, circle.radius, chip.value,
                                  static_cast<std::uint32_t>(state), to_integer(chip.zone)});
  }

  Total& edit(ZoneNumber zone) {
    if (to_integer(zone) >= zones_.size()) zones_.resize(to_integer(zone) + 1);
    ZoneSum& sum = zones_[to_integer(zone)];
    if (!sum.is_edited) edited_.emplace_back(zone, sum.total);
    sum.is_edited = true;
    return sum.total;
  }

  // These are indexed by zone number.
  std::vector<ZoneSum> zones_;
  // These zones were edited since `take_changes`. Each comes with the total that it had then.
  std::vector<std::pair<ZoneNumber, Total>> edited_;
  std::array<std::uint64_t, 4> by_state_{};
  std::uint64_t value_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace baize::table
