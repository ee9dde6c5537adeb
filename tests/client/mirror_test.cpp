#include "baize/client/mirror.hpp"

#include <gtest/gtest.h>

#include <string>

#include "client/pictures.hpp"
#include "client/script.hpp"

namespace baize::client {
namespace {

using Step = Mirror::Step;
constexpr v1::State kPartial = v1::STATE_PARTIAL;
constexpr v1::State kCovered = v1::STATE_COVERED;

Step load(Mirror& mirror, const std::string& text) {
  return mirror.apply(parse<v1::SnapshotPart>(text));
}

Step update(Mirror& mirror, const std::string& text) {
  return mirror.apply(
      parse<v1::Update>("sequence: " + std::to_string(mirror.sequence() + 1) + " " + text));
}

TEST(Mirror, ShowsASnapshotOnlyOnceItIsWhole) {
  Mirror mirror;
  EXPECT_FALSE(mirror.valid());
  ASSERT_EQ(load(mirror, snapshot_of({{9, 1}})), Step::kApplied);

  const std::string head = "epoch: 8 sequence: 3 ";
  const std::string first = head + "summary {" + tally({{2, 1}, {1, 2}}) + "}";
  EXPECT_EQ(load(mirror, first + Sketch{5, 1}.as("chips")), Step::kCollecting);
  EXPECT_EQ(load(mirror, first + Sketch{2, 1}.as("chips")), Step::kCollecting);
  EXPECT_EQ(ids_of(mirror.chips()), Ids{9});
  EXPECT_EQ(mirror.epoch(), 7U);

  EXPECT_EQ(load(mirror, head + "last: true" + Sketch{1, 2}.as("chips")), Step::kApplied);
  EXPECT_EQ(ids_of(mirror.chips()), (Ids{2, 1}));
  EXPECT_EQ(mirror.find(9), nullptr);
  EXPECT_EQ(mirror.cursor().epoch(), 8U);
  EXPECT_EQ(mirror.cursor().sequence(), 3U);
  EXPECT_EQ(mirror.cursor().checksum(), parse<v1::Summary>(tally({{2, 1}, {1, 2}})).checksum());
}

TEST(Mirror, FollowsAChipThroughBurialAndBack) {
  for (const bool all : {false, true}) {
    SCOPED_TRACE(all);
    Mirror mirror(all);
    ASSERT_EQ(load(mirror, snapshot_of({{1, 1}, {2, 2}})), Step::kApplied);

    // Chip 3 is dropped and buried in one update.
    ASSERT_EQ(
        update(mirror, Sketch{3, 3, kCovered}.as("dropped") + Sketch{4, 4}.as("dropped") +
                           "partial: 2 covered { id: 1 by: 3 } covered { id: 3 by: 4 }" +
                           tally({{1, 1, kCovered}, {2, 2, kPartial}, {3, 3, kCovered}, {4, 4}})),
        Step::kApplied);
    EXPECT_EQ(ids_of(mirror.chips()), (all ? Ids{1, 2, 3, 4} : Ids{2, 4}));
    EXPECT_EQ(mirror.find(2)->state(), kPartial);
    EXPECT_EQ(mirror.counts().covered(), 2U);

    ASSERT_EQ(update(mirror, "removed: [3, 4] exposed: 2" + Sketch{1, 1}.as("uncovered") +
                                 tally({{1, 1}, {2, 2}})),
              Step::kApplied);
    EXPECT_EQ(ids_of(mirror.chips()), (Ids{1, 2}));

    ASSERT_EQ(update(mirror, Sketch{1, 5}.as("moved") + tally({{2, 2}, {1, 5}})), Step::kApplied);
    EXPECT_EQ(ids_of(mirror.chips()), (Ids{2, 1}));

    ASSERT_EQ(update(mirror, "cleared: true" + Sketch{5, 6}.as("dropped") + tally({{5, 6}})),
              Step::kApplied);
    EXPECT_EQ(ids_of(mirror.chips()), Ids{5});
    EXPECT_EQ(mirror.mismatches(), 0U);
  }
}

TEST(Mirror, FollowsZonesAndTotals) {
  Mirror mirror;
  const Sketch in_first{1, 1, kPartial, 1};
  ASSERT_EQ(load(mirror, snapshot_of({in_first},
                                     "zones { name: 'a' number: 1 } totals { zone: 1 count: 1 }")),
            Step::kApplied);

  ASSERT_EQ(update(mirror, "zones_set { name: 'a' number: 1 priority: 3 }" + tally({in_first})),
            Step::kApplied);
  EXPECT_EQ(mirror.zones().at(1).priority(), 3);
  EXPECT_EQ(mirror.totals().at(1).count(), 1U);

  ASSERT_EQ(update(mirror,
                   "zones_removed: 1 zones_set { name: 'b' number: 1 } zones_set { name: 'c' "
                   "number: 2 } reassigned { id: 1 zone: 2 contacts { zone: 2 contact: "
                   "CONTACT_INSIDE } } reassigned { id: 77 } totals { zone: 2 count: 1 value: 5 }" +
                       tally({{1, 1, kPartial, 2}})),
            Step::kApplied);
  EXPECT_EQ(mirror.zones().at(1).name(), "b");
  EXPECT_EQ(mirror.totals().at(1).count(), 0U);
  EXPECT_EQ(mirror.totals().at(2).value(), 5U);
  EXPECT_EQ(mirror.find(1)->contacts(0).contact(), v1::CONTACT_INSIDE);
}

TEST(Mirror, NoticesEachKindOfWrongUpdate) {
  for (const std::string& wrong : {
           "sequence: 10" + tally({{1, 1}}),
           "sequence: 12" + tally({{1, 1}}),
           "sequence: 11 partial: 1" + tally({{1, 1}}),
           "sequence: 11" + tally({{1, 1}, {2, 2, kCovered}}),
           "sequence: 11" + Sketch{2, 1}.as("dropped") + tally({{1, 1}, {2, 1}}),
       }) {
    SCOPED_TRACE(wrong);
    Mirror mirror(true);
    ASSERT_EQ(load(mirror, snapshot_of({{1, 1}})), Step::kApplied);
    EXPECT_EQ(mirror.apply(parse<v1::Update>(wrong)), Step::kMismatch);
    EXPECT_FALSE(mirror.valid());
    EXPECT_EQ(update(mirror, tally({{1, 1}})), Step::kMismatch);
    EXPECT_EQ(load(mirror, snapshot_of({{1, 1}})), Step::kApplied);
    EXPECT_TRUE(mirror.valid());
  }
}

TEST(Mirror, KeepsItsPictureWhenASnapshotIsWrong) {
  Mirror mirror;
  ASSERT_EQ(load(mirror, snapshot_of({{1, 1}})), Step::kApplied);
  EXPECT_EQ(load(mirror, "last: true"), Step::kMismatch);
  EXPECT_EQ(load(mirror, "last: true summary {" + tally({{2, 2}}) + "}" + Sketch{3, 2}.as("chips")),
            Step::kMismatch);
  EXPECT_EQ(load(mirror, "sequence: 1 summary {}"), Step::kCollecting);
  EXPECT_EQ(load(mirror, "sequence: 2 last: true"), Step::kMismatch);
  EXPECT_EQ(ids_of(mirror.chips()), Ids{1});
  EXPECT_EQ(mirror.mismatches(), 3U);
}

}  // namespace
}  // namespace baize::client
