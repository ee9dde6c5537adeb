// Allowances, through the protocol, for players and dealers.

#include <gtest/gtest.h>

#include <string>

#include "access/betting_table.hpp"

namespace baize::tests {
namespace {

std::string grant(const std::string& owner, std::uint64_t value, const std::string& more = {}) {
  return " grants { owner: '" + owner + "' value: " + std::to_string(value) + " " + more + " } ";
}

std::string granting(const std::string& grants, int round = 1) {
  return "conditions { round: " + std::to_string(round) + " } grant_allowances {" + grants + "}";
}

// A table in round 1 on which Ann may stake 100.
struct AllowanceTable : BettingTable {
  explicit AllowanceTable(const std::string& settings = {}, const Limits& limits = {})
      : BettingTable("", "allowances: true " + settings, limits) {
    EXPECT_TRUE(accepted(deal(granting(grant("ann", 100)))));
  }

  std::uint64_t allowance(const std::string& owner = "ann") {
    return deal("get_allowance { owner: '" + owner + "' }").allowance().value();
  }
};

TEST(Allowances, BoundTheStakeOnTheTableAndFailClosed) {
  AllowanceTable table;
  ASSERT_TRUE(accepted(table.ann.change(bet("dragon", 30) + chip(99, 0, 1, "value: 30"))));
  EXPECT_TRUE(breaks(table.ann.change(bet("tie", 41)),
                     "code: CODE_OVER_ALLOWANCE limit: 100 room: 40 field: 'change.drops[0]'"
                     "message: 'your allowance for this round is 100, so you may bet 40 more'"));
  EXPECT_TRUE(accepted(table.dealer.change(bet("tie", 40, "ann"))));
  for (const v1::Reply& reply :
       {table.bob.change(bet("tie", 1)), table.dealer.change(bet("tie", 1))})
    EXPECT_TRUE(refused(reply, v1::CODE_OVER_ALLOWANCE, "change.drops[0]", 0));
}

TEST(Allowances, FallWhenAnyoneButTheOwnerRemovesAChip) {
  AllowanceTable table("players { may_place: true may_remove: true may_pick: true }");
  for (const int x : {0, 3, 6, 9})
    ASSERT_TRUE(accepted(table.ann.change(chip(x, 0, 1, "value: 20"))));
  ASSERT_TRUE(accepted(table.ann.change("remove { ids: 1 }")));
  EXPECT_EQ(table.allowance(), 100U);
  ASSERT_TRUE(accepted(table.bob.change("remove { ids: 2 }")));
  EXPECT_EQ(table.allowance(), 80U);
  // What is lost makes no room, not even within the command that takes it.
  EXPECT_TRUE(refused(table.dealer.change("remove { ids: 3 }" + bet("tie", 41, "ann")),
                      v1::CODE_OVER_ALLOWANCE, "change.drops[0]", 80));
  ASSERT_TRUE(accepted(table.dealer.change("remove { all: true }")));
  EXPECT_EQ(table.allowance(), 40U);
  // A payout can be larger than what is left of the allowance.
  table.deal("seal {}");
  ASSERT_TRUE(accepted(table.dealer.change(bet("tie", 500, "ann"))));
  ASSERT_TRUE(accepted(table.dealer.change("remove { matching { owner: 'ann' } }")));
  EXPECT_EQ(table.allowance(), 0U);
}

TEST(Grants, ReportWhatTheyReplaceAndAreAllOrNothing) {
  AllowanceTable table;
  ASSERT_TRUE(accepted(table.ann.change(bet("tie", 60))));
  const std::string second = "grant_allowances.grants[1].";
  const auto after_bob = [&](const std::string& more) {
    return table.deal(granting(grant("bob", 9) + more));
  };
  EXPECT_TRUE(
      refused(after_bob(grant("ann", 59)), v1::CODE_ALLOWANCE_BELOW_STAKE, second + "value", 60));
  EXPECT_TRUE(refused(after_bob(grant("ann", 70, "expected: 0")), v1::CODE_WRONG_ALLOWANCE,
                      second + "expected", 100));
  EXPECT_TRUE(refused(after_bob(grant("bob", 1)), v1::CODE_INVALID_ARGUMENT, second + "owner"));
  EXPECT_TRUE(refused(after_bob(grant("ann", kMaxValue + 1)), v1::CODE_LIMIT_EXCEEDED,
                      second + "value", kMaxValue));
  EXPECT_EQ(table.allowance("bob"), 0U);
  EXPECT_TRUE(is(after_bob(grant("ann", 60, "expected: 100")).change(),
                 "earlier_allowances { owner: 'bob' }"
                 "earlier_allowances { owner: 'ann' value: 100 stake: 60 }"));
  EXPECT_EQ(table.ann.change(bet("tie", 1)).refusal().code(), v1::CODE_OVER_ALLOWANCE);
}

TEST(Grants, NeedADealerAnOpenRoundAndATableWithAllowances) {
  AllowanceTable table;
  const std::string more = grant("ann", 200);
  EXPECT_EQ(table.ann.call("table: 't' " + granting(more)).refusal().code(), v1::CODE_FORBIDDEN);
  EXPECT_TRUE(
      refused(table.deal(granting(more, 0)), v1::CODE_INVALID_ARGUMENT, "conditions.round"));
  EXPECT_TRUE(refused(table.deal(granting(more, 2)), v1::CODE_WRONG_ROUND, "conditions.round"));
  table.deal("seal {}");
  EXPECT_TRUE(refused(table.deal(granting(more)), v1::CODE_SEALED));

  BettingTable plain;
  EXPECT_TRUE(refused(plain.deal(granting(more)), v1::CODE_ALLOWANCES_OFF, "grant_allowances"));
  EXPECT_TRUE(refused(plain.deal("open_round {" + more + "}"), v1::CODE_ALLOWANCES_OFF,
                      "open_round.grants"));
  EXPECT_TRUE(refused(plain.deal("get_allowance {}"), v1::CODE_ALLOWANCES_OFF, "get_allowance"));
}

TEST(Grants, AreBoundedInNumber) {
  AllowanceTable table("", limits_with([](Limits& limits) {
                         limits.chips_per_table = 30;
                         limits.frame_bytes = 4'096;
                       }));
  const auto grants = [](int first, int count) {
    std::string text;
    for (int index = first; index < first + count; ++index) text += grant(std::to_string(index), 1);
    return granting(text);
  };
  const std::string field = "grant_allowances.grants";
  EXPECT_TRUE(refused(table.deal(grants(0, 23)), v1::CODE_LIMIT_EXCEEDED, field, 22));
  EXPECT_TRUE(accepted(table.deal(grants(0, 22))));
  EXPECT_TRUE(refused(table.deal(grants(20, 10)), v1::CODE_LIMIT_EXCEEDED, field, 30));
}

TEST(Allowances, LapseWhenTheNextRoundOpensOnAClearTable) {
  AllowanceTable table;
  ASSERT_TRUE(accepted(table.ann.change(bet("tie", 60))));
  EXPECT_TRUE(refused(table.deal("open_round {}"), v1::CODE_NOT_CLEAR, "open_round.clear"));
  ASSERT_TRUE(accepted(table.deal("open_round { clear: true" + grant("bob", 5) + "}")));
  EXPECT_EQ(table.allowance("ann"), 0U);
  EXPECT_EQ(table.allowance("bob"), 5U);
  ASSERT_TRUE(accepted(table.deal("open_round {}")));
  EXPECT_EQ(table.allowance("bob"), 0U);
}

TEST(Allowances, OutlastNewSettingsUnlessThoseTurnThemOff) {
  AllowanceTable table;
  table.deal("replace_settings { settings { allowances: true max: 7 } }");
  EXPECT_EQ(table.allowance(), 100U);
  table.deal("replace_settings { settings {} }");
  table.deal("replace_settings { settings { allowances: true } }");
  EXPECT_EQ(table.allowance(), 0U);
}

TEST(Allowances, OutlastARestartButNotARestore) {
  // With no slack, the journal is soon rewritten as a snapshot.
  for (const std::size_t slack : {std::size_t{0}, kMebibyte}) {
    Room room(limits_with([slack](Limits& limits) { limits.journal_slack_bytes = slack; }));
    const auto allowances = [&room] {
      for (int count = 0; count < 20; ++count) room.change("");
      room.restart();
      return std::pair(room.call("get_allowance { owner: 'ann' }").allowance().value(),
                       room.call("get_allowance { owner: 'bob' }").allowance().value());
    };
    using Pair = std::pair<std::uint64_t, std::uint64_t>;
    room.call("replace_settings { settings { allowances: true } }");
    room.call("open_round {" + grant("ann", 100) + "}");
    room.change(chip(0, 0, 1, "owner: 'ann' value: 30"));
    room.change("remove { all: true }");
    EXPECT_EQ(allowances(), Pair(70, 0));

    room.server.store().generation = 12'345;
    room.restart();
    ASSERT_TRUE(accepted(room.call(granting(grant("bob", 5), 2))));
    EXPECT_EQ(allowances(), Pair(0, 5));
  }
}

TEST(Allowances, AreShownOnlyToDealersAndTheOwner) {
  AllowanceTable table;
  Guest crowd(table.server, token_for("watcher", ""));
  crowd.call("table: 't' watch {}");
  crowd.take();
  ASSERT_TRUE(accepted(table.deal(granting(grant("ann", 77) + grant("", 5)))));
  v1::Update update = crowd.take().at(0).update();
  update.clear_time();
  EXPECT_TRUE(is(update, "table: 't' sequence: 4 counts {}"));

  table.ann.change(bet("tie", 7));
  const std::string own = "table: 't' get_allowance {}";
  const std::string anns = "table: 't' get_allowance { owner: 'ann' }";
  for (const v1::Reply& reply :
       {table.ann.call(own), table.ann.call(anns), table.dealer.call(anns)})
    EXPECT_TRUE(is(reply.allowance(), "owner: 'ann' value: 77 stake: 7"));
  for (const v1::Reply& reply : {table.bob.call(anns), crowd.call(anns), crowd.call(own)})
    EXPECT_TRUE(refused(reply, v1::CODE_FORBIDDEN, "get_allowance.owner"));
}

}  // namespace
}  // namespace baize::tests
