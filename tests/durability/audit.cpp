#include "durability/audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace baize::durability {

void Audit::heard(std::uint64_t epoch, std::uint64_t sequence) {
  if (epoch_ == 0) epoch_ = epoch;
  EXPECT_EQ(epoch, epoch_);
  latest_ = std::max(latest_, sequence);
}

void Audit::acknowledged(std::uint64_t value, bool clears, const v1::Reply& reply) {
  heard(reply.epoch(), reply.sequence());
  const Command command{value, clears, reply.change().first_id(), reply.change().removed_value()};
  EXPECT_TRUE(commands_.emplace(reply.sequence(), command).second)
      << "an acknowledged change was lost: two have the sequence number " << reply.sequence();
}

void Audit::streamed(const v1::Update& update) {
  const std::string bytes = update.SerializeAsString();
  EXPECT_TRUE(updates_.emplace(update.sequence(), bytes).first->second == bytes)
      << "two updates have the sequence number " << update.sequence();
}

void Audit::shown(std::uint64_t epoch, std::uint64_t sequence, const v1::Counts& counts) {
  heard(epoch, sequence);
  const Tally tally{counts.exposed() + counts.partial() + counts.covered(), counts.value()};
  EXPECT_TRUE(tallies_.emplace(sequence, tally).first->second == tally)
      << "two tables were shown at the sequence number " << sequence;
}

void Audit::check(std::uint64_t sequence,
                  const std::map<std::uint64_t, std::uint64_t>& chips) const {
  ASSERT_EQ(sequence, latest_);
  ASSERT_EQ(sequence, commands_.size() + 1) << "a change was lost or repeated";
  ASSERT_FALSE(updates_.empty());

  std::map<std::uint64_t, std::uint64_t> expected;
  Tally tally;
  for (const auto& [at, command] : commands_) {
    // Creating the table was the first update.
    ASSERT_EQ(command.id, at - 1);
    if (command.clears) {
      ASSERT_EQ(command.removed_value, tally.value) << "at " << at;
      expected.clear();
      tally = {};
    }
    expected[command.id] = command.value;
    tally = {tally.count + 1, tally.value + command.value};

    if (const auto shown = tallies_.find(at); shown != tallies_.end()) {
      ASSERT_TRUE(shown->second == tally) << "what was shown at " << at << " was taken back";
    }
    if (const auto streamed = updates_.find(at); streamed != updates_.end()) {
      v1::Update update;
      ASSERT_TRUE(update.ParseFromString(streamed->second));
      ASSERT_EQ(update.dropped(0).value(), command.value) << "update " << at << " was taken back";
    }
  }
  EXPECT_TRUE(chips == expected);
}

}  // namespace baize::durability
