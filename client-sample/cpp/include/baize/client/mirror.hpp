#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "baize/client/pack_reader.hpp"
#include "baize/v1/table.pb.h"
#include "baize/v1/watch.pb.h"

namespace baize::client {

// A copy of one table, kept from a watch's snapshots and updates and checked against each one's
// checksum and counts. Pointers and iterators into it last until it next changes.
class Mirror {
 public:
  struct BottomFirst {
    bool operator()(const v1::Chip& left, const v1::Chip& right) const {
      return left.z() < right.z();
    }
  };
  using Chips = std::set<v1::Chip, BottomFirst>;

  enum class Step {
    kApplied,
    // More parts of the snapshot must come. The mirror still shows what it did.
    kCollecting,
    // The sequence, checksum or counts differ from the server's. Only a snapshot mends that.
    kMismatch,
  };

  explicit Mirror(bool include_covered = false) : include_covered_(include_covered) {}
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  Mirror(Mirror&&) = default;
  Mirror& operator=(Mirror&&) = default;
  ~Mirror() = default;

  // The visible chips, or all of them with `include_covered`, in the order to draw them.
  [[nodiscard]] const Chips& chips() const { return pile_.chips; }
  // Null if the mirror does not hold it.
  [[nodiscard]] const v1::Chip* find(std::uint64_t id) const;
  // Both by zone number, with an entry for every zone.
  [[nodiscard]] const std::map<std::uint32_t, v1::Zone>& zones() const { return zones_; }
  [[nodiscard]] const std::map<std::uint32_t, v1::ZoneTotal>& totals() const { return totals_; }
  // Of the whole table, covered chips included.
  [[nodiscard]] const v1::Counts& counts() const { return counts_; }
  // The current round, with its result or `voided()` once a dealer has announced one.
  [[nodiscard]] const v1::Round& round() const { return round_; }
  [[nodiscard]] const v1::Settings& settings() const { return settings_; }

  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  [[nodiscard]] std::uint32_t checksum() const { return pile_.checksum; }
  [[nodiscard]] v1::Cursor cursor() const;

  [[nodiscard]] bool includes_covered() const { return include_covered_; }
  // It shows the table as it stood at its cursor. False before the first snapshot, and from a
  // mismatch until the next one.
  [[nodiscard]] bool valid() const { return valid_; }
  // How many there have been. Anything but 0 points to a bug or to damage on the way.
  [[nodiscard]] std::uint64_t mismatches() const { return mismatches_; }

  Step apply(const v1::SnapshotPart& part);
  Step apply(const v1::Update& update);
  // Applies the pack's next update, and gives it in `update` as it would have come alone.
  Step apply(PackReader& pack, v1::Update& update);
  // Checks that the mirror stands where the server says.
  Step apply(const v1::CaughtUp& caught_up);
  // Forgets the parts of a snapshot whose rest will not come.
  void discard_parts() { collecting_.reset(); }

 private:
  struct Pile {
    Chips chips;
    std::unordered_map<std::uint64_t, Chips::iterator> by_id;
    std::uint32_t checksum = 0;

    void put(const v1::Chip& chip);
    void erase(std::uint64_t id);
    template <typename Edit>
    void edit(std::uint64_t id, const Edit& change);
  };

  struct Snapshot {
    std::uint64_t epoch = 0;
    std::uint64_t sequence = 0;
    v1::Summary summary;
    Pile pile;
  };

  [[nodiscard]] bool is_next(const v1::Update& update) const;
  void take(const v1::Update& update);
  void derive_counts(v1::Update& update) const;
  void derive_totals(v1::Update& update) const;
  [[nodiscard]] bool agrees(const v1::Pack& pack) const;
  void apply_chips(const v1::Update& update);
  void apply_zones(const v1::Update& update);
  void set_zone(const v1::Zone& zone);
  [[nodiscard]] bool holds(const v1::Chip& chip) const;
  [[nodiscard]] bool agrees(const Pile& pile, const v1::Counts& counts,
                            std::uint32_t checksum) const;
  Step mismatch();

  bool include_covered_;
  bool valid_ = false;
  std::uint64_t epoch_ = 0;
  std::uint64_t sequence_ = 0;
  std::uint64_t mismatches_ = 0;
  Pile pile_;
  std::map<std::uint32_t, v1::Zone> zones_;
  std::map<std::uint32_t, v1::ZoneTotal> totals_;
  v1::Counts counts_;
  v1::Round round_;
  v1::Settings settings_;
  std::optional<Snapshot> collecting_;
};

}  // namespace baize::client
