#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "service/parts.hpp"
#include "service/stream/watchers.hpp"

namespace baize::tests {
namespace {

class Waking : public testing::Test {
 protected:
  explicit Waking(Milliseconds interval = 0) : watchers_(runtime_, *strand_, interval) {}

  void subscribe(int count) {
    for (; count != 0; --count) {
      channels_.push_back(std::make_shared<RecordingChannel>());
      subscriptions_.push_back(watchers_.subscribe(channels_.back()));
    }
  }

  // Counts the watchers that have been woken exactly this often.
  std::ptrdiff_t woken(int times) {
    runtime_.settle();
    return std::ranges::count(channels_, times, [](const auto& channel) { return channel->wakes; });
  }

  SimulatedRuntime runtime_{1};
  std::shared_ptr<service::Strand> strand_ = runtime_.make_strand();
  service::Watchers watchers_;
  std::vector<std::shared_ptr<RecordingChannel>> channels_;
  std::vector<std::shared_ptr<service::Subscription>> subscriptions_;
};

TEST_F(Waking, AFewWatchersAreWokenAtOnce) {
  subscribe(10);
  watchers_.notify();
  EXPECT_EQ(woken(1), 10);
  watchers_.notify();
  EXPECT_EQ(woken(2), 10);
}

TEST_F(Waking, TurnsDoNotPileUpOnABusyServer) {
  subscribe(10);
  for (int count = 0; count < 5; ++count) watchers_.notify();
  EXPECT_EQ(woken(1), 10);
}

TEST_F(Waking, ManyWatchersAreWokenInTurnAndOnceForSeveralUpdates) {
  subscribe(960);
  watchers_.notify();
  EXPECT_EQ(woken(1), 96);
  runtime_.pass(8);
  EXPECT_EQ(woken(1), 480);

  // Those who have waited longest come first, and the others get a second turn.
  watchers_.notify();
  watchers_.notify();
  runtime_.pass(10);
  EXPECT_EQ(woken(1), 960);
  runtime_.pass(1'000);
  EXPECT_EQ(woken(2), 480);
  EXPECT_EQ(woken(1), 480);
}

TEST_F(Waking, AHugeCrowdIsWokenWithinATenthOfASecond) {
  subscribe(20'000);
  watchers_.notify();
  runtime_.pass(100);
  EXPECT_EQ(woken(1), 20'000);
}

TEST_F(Waking, AWatcherThatHasLeftIsForgotten) {
  subscribe(1'000);
  subscriptions_.resize(500);
  watchers_.wake_all();
  EXPECT_EQ(woken(1), 500);
  EXPECT_FALSE(watchers_.empty());
  subscriptions_.clear();
  EXPECT_TRUE(watchers_.empty());
}

class WakingAtAPace : public Waking {
 protected:
  WakingAtAPace() : Waking(50) {}
};

TEST_F(WakingAtAPace, TheFirstUpdateGoesAtOnceAndLaterOnesWaitOutTheInterval) {
  subscribe(10);
  watchers_.notify();
  EXPECT_EQ(woken(1), 10);
  runtime_.pass(20);
  watchers_.notify();
  runtime_.pass(29);
  watchers_.notify();
  EXPECT_EQ(woken(1), 10);
  runtime_.pass(1);
  EXPECT_EQ(woken(2), 10);
  runtime_.pass(1'000);
  EXPECT_EQ(woken(2), 10);
}

TEST_F(WakingAtAPace, EachOfACrowdIsWokenOnceInEveryInterval) {
  subscribe(1'000);
  for (int step = 0; step < 499; ++step) {
    watchers_.notify();
    runtime_.pass(1);
  }
  EXPECT_EQ(woken(10), 1'000);
}

}  // namespace
}  // namespace baize::tests
