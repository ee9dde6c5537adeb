#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "service/parts.hpp"
#include "service/tables/commit_pipeline.hpp"
#include "service/tables/group_committer.hpp"
#include "support/expectations.hpp"

namespace baize::tests {
namespace {

class Commits : public testing::Test {
 protected:
  Commits() {
    for (const char* name : {"a", "b", "t"}) store_.take(name);
    store_.commit_fault = [this] {
      ++commits_;
      return std::exchange(fault_, CommitFault::kNone);
    };
  }

  // Puts a request's outputs into the open batch. It has changed the table if it has an entry.
  void answer(const char* text, const std::string& entry = {}) {
    const service::RequestBatch batch = batch_of(channel_, {text});
    v1::ServerMessage reply;
    reply.mutable_reply();
    pipeline_.open_batch().entries += entry;
    pipeline_.open_batch().replies.add({batch, batch.items[0]}, reply);
  }

  std::string replies() { return outline(channel_->take()); }

  SimulatedRuntime runtime_{1};
  FaultyStore store_;
  CommitFault fault_ = CommitFault::kNone;
  int commits_ = 0;
  service::Observer observer_;
  service::GroupCommitter committer_{runtime_, store_, observer_};

  std::shared_ptr<service::Strand> strand_ = runtime_.make_strand();
  std::shared_ptr<RecordingChannel> channel_ = std::make_shared<RecordingChannel>();
  std::vector<std::string> written_;
  int published_ = 0;
  int failures_ = 0;
  service::CommitPipeline pipeline_{
      committer_,
      *strand_,
      4,
      {.make_write =
           [this](const std::string& entries) {
             written_.push_back(entries);
             return store::Write{"t", written_.size() - 1, {entries}, {}, 0};
           },
       .publish =
           [this](const service::UpdateBatch& /*updates*/) {
             EXPECT_EQ(commits_, ++published_) << "updates are shown only once they are stored";
           },
       .on_committed = [this] { pipeline_.flush(); },
       .on_failed =
           [this] {
             ++failures_;
             v1::Refusal unavailable;
             unavailable.set_code(v1::CODE_UNAVAILABLE);
             pipeline_.abandon(unavailable, observer_);
           }}};
};

TEST_F(Commits, WritesThatWaitTogetherShareACommitAndFailApart) {
  std::string outcomes;
  fault_ = CommitFault::kLeavesOutFirst;
  for (const char* name : {"a", "b"}) {
    committer_.commit({name, 0, {"entry"}, {}, 0}, [&outcomes, name](bool is_durable) {
      outcomes += std::string(name) + (is_durable ? "+" : "-");
    });
  }
  runtime_.settle();
  EXPECT_EQ(commits_, 1);
  EXPECT_EQ(outcomes, "a-b+");
}

TEST_F(Commits, WithAnIntervalTheFirstWriteGoesAtOnceAndLaterOnesGather) {
  service::GroupCommitter paced(runtime_, store_, observer_, 5);
  int durable = 0;
  for (const char* name : {"a", "b", "t"}) {
    paced.commit({name, 0, {"entry"}, {}, 0},
                 [&durable](bool is_durable) { durable += is_durable; });
    runtime_.pass(1);
    EXPECT_EQ(durable, 1);
  }
  runtime_.pass(2);
  EXPECT_EQ(durable, 3);
  EXPECT_EQ(commits_, 2);
}

TEST_F(Commits, AQueryAloneIsAnsweredWithNoCommit) {
  answer("get_summary {}");
  pipeline_.flush();
  EXPECT_EQ(replies(), "reply");
  EXPECT_TRUE(written_.empty());
}

TEST_F(Commits, AQueryWaitsForTheCommitOfWhatItSaw) {
  runtime_.hold_store(true);
  answer("seal {}", "1");
  pipeline_.flush();
  answer("get_summary {}");
  pipeline_.flush();
  runtime_.settle();
  EXPECT_EQ(replies(), "");
  EXPECT_EQ(published_, 0);

  runtime_.hold_store(false);
  runtime_.settle();
  EXPECT_EQ(replies(), "reply reply");
  EXPECT_EQ(published_, 1);
  EXPECT_FALSE(pipeline_.is_committing());
}

TEST_F(Commits, AFullBatchStartsACommitAndTheNextOneMustWait) {
  answer("seal {}", "1234");
  EXPECT_TRUE(pipeline_.make_room());
  answer("seal {}", "56");
  EXPECT_TRUE(pipeline_.make_room());
  answer("seal {}", "78");
  EXPECT_FALSE(pipeline_.make_room());
  runtime_.settle();
  EXPECT_EQ(written_, (std::vector<std::string>{"1234", "5678"}));
  EXPECT_EQ(replies(), "reply reply reply");
}

TEST_F(Commits, AFailureRefusesBothBatchesAndShowsNothing) {
  fault_ = CommitFault::kFailsButApplies;
  answer("seal {}", "1");
  pipeline_.open_batch().creates_or_deletes = true;
  pipeline_.flush();
  EXPECT_TRUE(pipeline_.creates_or_deletes());
  answer("get_summary {}");
  answer("seal {}", "2");
  runtime_.settle();
  EXPECT_EQ(replies(), "CODE_OUTCOME_UNKNOWN CODE_UNAVAILABLE CODE_OUTCOME_UNKNOWN");
  EXPECT_EQ(failures_, 1);
  EXPECT_EQ(published_, 0);
  EXPECT_EQ(written_, std::vector<std::string>{"1"});
}

}  // namespace
}  // namespace baize::tests
