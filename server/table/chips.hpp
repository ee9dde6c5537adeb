#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "coverage/state.hpp"
#include "table/labels.hpp"

namespace baize::table {

using coverage::Slot;

// A chip apart from its circle and state, which the pile keeps under the same slot.
struct Chip {
  std::uint64_t id : 53;
  std::uint64_t is_removed : 1;
  // Scratch for a command that must visit each chip once.
  std::uint64_t is_marked : 1;
  std::uint64_t z : 53;
  // The number of the zone that it counts for, or 0.
  std::uint64_t zone : 11;
  std::uint64_t value;
  Label owner;
  Label tag;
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

  // For loading: makes the next chip take up after these, and `find` work again if that broke the
  // order of ids.
  void set_counters(Counters counters) { counters_ = counters; }
  void restore_id_order();
  // Once ids are in order: whether each id and z was given out once, as the counters have it.
  bool is_consistent() const;

  std::optional<Slot> find(std::uint64_t id) const;
  // The first slot whose z is at least this.
  Slot first_from(std::uint64_t z) const;

  const Chip& operator[](Slot slot) const { return chips_[slot]; }
  Chip& operator[](Slot slot) { return chips_[slot]; }
  Slot slots() const { return static_cast<Slot>(chips_.size()); }
  std::size_t size() const { return size_; }
  const Counters& counters() const { return counters_; }
  const Labels& labels() const { return labels_; }

 private:
  std::vector<Slot>::const_iterator position(std::uint64_t id) const;

  std::vector<Chip> chips_;
  // By rising id, removed chips included.
  std::vector<Slot> by_id_;
  bool ids_are_ordered_ = true;
  std::size_t size_ = 0;
  Counters counters_;
  Labels labels_;
};

}  // namespace baize::table
