#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "coverage/state.hpp"
#include "table/labels.hpp"
#include "table/zones.hpp"

namespace baize::table {

using coverage::index_of;
using coverage::Slot;
using coverage::slot_at;

// A chip apart from its circle and state, which the pile keeps under the same slot.
struct Chip {
  std::uint64_t id : 53;
  std::uint64_t is_removed : 1;
  // A command sets this on the chips that it has visited, and clears it before it ends.
  std::uint64_t is_marked : 1;
  std::uint64_t z : 53;
  // This is the zone that the chip counts for.
  ZoneNumber zone : 11;
  std::uint64_t value;
  Label owner;
  Label tag;
};
static_assert(sizeof(Chip) == 32, "two chips share a cache line");

// How many chips there are of some sort, and what they are worth together.
struct Total {
  std::uint64_t count = 0;
  std::uint64_t value = 0;

  bool operator==(const Total&) const = default;
  Total& operator+=(const Total& other) {
    count += other.count;
    value += other.value;
    return *this;
  }
  Total& operator-=(const Total& other) {
    count -= other.count;
    value -= other.value;
    return *this;
  }
};

// A table's chips, bottom first. A removed chip keeps its slot until `compact`.
class Chips {
 public:
  // Ids and heights are never given out twice, even after `clear`.
  struct Counters {
    std::uint64_t last_id = 0;
    std::uint64_t last_z = 0;
  };

  // Puts a new chip on top.
  Slot add(std::uint64_t value, std::string_view owner, std::string_view tag);
  // Moves a chip to a new slot on top.
  Slot lift(Slot slot);
  void remove(Slot slot);
  void clear();
  // The chips that stay keep their order and count from 0 again, as in the pile.
  void compact();
  bool wants_compaction() const;

  // These three are for loading. A snapshot lists chips by height, and sets the counters before
  // each one to give it its id and z. The ids are then out of order, and `find` does not work until
  // `restore_id_order` has been called.
  void set_counters(Counters counters) { counters_ = counters; }
  void restore_id_order();
  // Tells whether each id and each z was given out once, and none is beyond the counters.
  bool is_consistent() const;

  std::optional<Slot> find(std::uint64_t id) const;
  // Gives the first slot whose z is at least this.
  Slot first_from(std::uint64_t z) const;

  const Chip& operator[](Slot slot) const { return chips_[index_of(slot)]; }
  Chip& operator[](Slot slot) { return chips_[index_of(slot)]; }
  // This is one past the top slot.
  Slot end() const { return slot_at(chips_.size()); }
  // This leaves out removed chips.
  std::size_t size() const { return size_; }
  const Counters& counters() const { return counters_; }
  const Labels& labels() const { return labels_; }
  // Sums up the chips of one owner, in constant time.
  Total holding(std::string_view owner) const;
  Total holding(Label owner) const;

 private:
  std::vector<Slot>::const_iterator position(std::uint64_t id) const;
  Total& holding_of(Label owner);

  std::vector<Chip> chips_;
  // These are the slots in the order of their ids, removed chips included.
  std::vector<Slot> by_id_;
  bool ids_are_ordered_ = true;
  std::size_t size_ = 0;
  Counters counters_;
  Labels labels_;
  // These are indexed by the owner's label.
  std::vector<Total> holdings_;
};

}  // namespace baize::table
