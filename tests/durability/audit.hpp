#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "baize/v1/baize.pb.h"

namespace baize::durability {

// Collects all that clients were told of one table, and checks that it is one history. Each command
// drops one chip whose value no other has, and may clear the table first.
class Audit {
 public:
  void acknowledged(std::uint64_t value, bool clears, const v1::Reply& reply);
  void streamed(const v1::Update& update);
  // By an update, a snapshot or a query.
  void shown(std::uint64_t epoch, std::uint64_t sequence, const v1::Counts& counts);

  // The latest sequence number that any client has heard of.
  std::uint64_t latest() const { return latest_; }

  // Once every command has been acknowledged. `chips` has the table's values by id, as it stands at
  // `sequence`.
  void check(std::uint64_t sequence, const std::map<std::uint64_t, std::uint64_t>& chips) const;

 private:
  struct Command {
    std::uint64_t value;
    bool clears;
    std::uint64_t id;
    std::uint64_t removed_value;
  };
  struct Tally {
    std::uint64_t count = 0;
    std::uint64_t value = 0;

    bool operator==(const Tally&) const = default;
  };

  void heard(std::uint64_t epoch, std::uint64_t sequence);

  std::uint64_t epoch_ = 0;
  std::uint64_t latest_ = 1;
  // All by sequence number.
  std::map<std::uint64_t, Command> commands_;
  std::map<std::uint64_t, std::string> updates_;
  std::map<std::uint64_t, Tally> tallies_;
};

}  // namespace baize::durability
