#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "baize_pile.h"
#include "coverage/pile.hpp"
#include "embed/chip_list.hpp"

namespace baize::embed {

// The engine's pile with what a game needs around it: lasting ids, a list of changes, and edits
// that change nothing if they fail. A method throws an Error for a bad id, and std::bad_alloc for a
// lack of memory.
//
// The engine is left half changed if an allocation fails in it. So the ChipList is the record of
// the pile, and the engine only a means to work out its next states. An edit runs the engine first,
// and then changes the list in steps that cannot fail. If the engine fails it is thrown away, and
// the next call that needs it builds it again from the list.
class GamePile {
 public:
  std::uint64_t drop(const geometry::Circle& circle);
  void move(std::uint64_t id, geometry::Point to);
  void remove(std::span<const std::uint64_t> ids);
  void clear();
  void forget_covered(bool forgets);

  const ChipList& chips() const { return chips_; }
  const ChipList::Chip& chip(std::uint64_t id) const;
  std::span<const baize_change> changes() const { return changes_; }
  // Fills `ids` with those of the lowest visible chips, of which there must be enough.
  void list_visible(std::span<std::uint64_t> ids) const;
  // The ids are topmost first.
  std::vector<std::uint64_t> hit(const geometry::Shape& shape);

 private:
  std::vector<coverage::Slot> slots_of(std::span<const std::uint64_t> ids) const;
  void build_engine();
  template <typename Work>
  void run_engine(const Work& work);
  void remove_from_engine(std::vector<coverage::Slot> slots);
  void merge_transitions();
  void record_transitions(std::uint64_t landed_id);
  void release_memory();

  ChipList chips_;
  std::uint64_t last_id_ = 0;
  bool forgets_ = false;
  std::vector<baize_change> changes_;

  // While there is an engine, its slots are those of the list.
  std::optional<coverage::Pile> engine_;
  // Forgotten chips that are still in the engine. They are covered, so they matter to no drop, and
  // can wait to be removed together.
  std::vector<coverage::Slot> forgotten_;
  // The most chips that have been visible since the engine was built.
  std::size_t peak_visible_ = 0;
  std::vector<coverage::Transition> transitions_;
};

}  // namespace baize::embed
