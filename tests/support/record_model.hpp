#pragma once

#include <cstdint>
#include <map>

#include "baize/v1/baize.pb.h"
#include "support/model.hpp"

namespace baize::tests {

// What the record of one life of a table should say. It compares all the totals before and after
// each command, and forgets nothing.
class RecordModel {
 public:
  struct Round {
    v1::RoundRecord record;
    v1::BetPage bets;
    std::uint64_t days = 0;
  };

  // `sender` has the command's sequence number, time, subject and key.
  void follow(const Model& before, const Model& after, const v1::Request& command,
              std::uint64_t epoch, const v1::Bet& sender);

  // These are by number.
  const std::map<std::uint64_t, Round>& rounds() const { return rounds_; }

 private:
  void start(const Model& table, std::uint64_t epoch, const v1::Bet& sender);
  void end(std::uint64_t time);

  std::map<std::uint64_t, Round> rounds_;
};

// Adds up the rows as far as a sequence number, and leaves out the stakes that come to nothing.
v1::TotalsPage sum_up(const v1::BetPage& bets, std::uint64_t last_sequence);

}  // namespace baize::tests
