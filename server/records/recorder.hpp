#pragma once

#include <cstddef>
#include <cstdint>
#include <list>

#include "base/units.hpp"
#include "codec/journal.pb.h"
#include "codec/records.pb.h"
#include "store/documents.hpp"
#include "table/table.hpp"

namespace baize::records {

// A table keeps this many of its last rounds, and this many of its last seals, whatever its
// settings.
inline constexpr std::uint64_t kRecentRounds = 100;

// A document outlasts its use by this long, since a query may be on its way to read it.
inline constexpr Milliseconds kGraceTime = 60'000;

// Keeps the record of the rounds of one table name. What it writes for a change goes into the same
// commit as that change.
//
// Writing a document for each bet would double the pages that a commit touches. So a bet adds only
// a few bytes to its entry in the journal, and its row joins a tail in memory. The tail becomes a
// document when it is large enough, or when something happens to the round. Such an entry also
// carries the recorder's whole state, which is small:
//
//   journal:    state  bet  bet  bet  state  bet  bet
//   documents:                        chunk
//   tail:              1    2    3           1    2
//
// It does no I/O. One thread at a time may use it.
class Recorder {
 public:
  // Reads the next entry of the journal. Throws codec::Damaged.
  void replay(const stored::Entry& entry);
  // Call this after the last entry, if there is a table. It notices a restore by the new epoch.
  void resume(const table::Table& table, std::uint64_t epoch);

  // Format 1 has sealed totals in the journal. They must be moved to documents, by an entry of
  // their own, before the table answers any request or changes in any way.
  bool has_old_seals() const { return !old_seals_.empty(); }
  void move_old_seals(stored::Entry& entry, store::DocumentChanges& documents);

  // Tells whether a change must list what it does to the stakes.
  bool keeps_bets() const { return state_.record_days() != 0 && !state_.deleted(); }

  // Records a change. `table` is as the change left it, and `entry` has its fact and its key, or
  // else the sender's subject.
  void record(const table::Table& table, const table::Change& change, std::uint64_t epoch,
              stored::Entry& entry, store::DocumentChanges& documents);

  // This is all that a snapshot or a query needs. It has no round if there has never been a table.
  const stored::Records& state() const { return state_; }
  // Estimates the size of that state.
  std::size_t saved_bytes() const;

 private:
  class Step;

  stored::Records state_;
  // The state has changed in a way that replaying the journal would not repeat.
  bool is_unsaved_ = false;
  std::list<stored::Seal> old_seals_;
};

}  // namespace baize::records
