// Bet limits and groups, through the protocol, for players and dealers.

#include <gtest/gtest.h>

#include <string>

#include "access/betting_table.hpp"
#include "baize/client/requests.hpp"

namespace baize::tests {
namespace {

TEST(HouseRules, MinBindsWhatAWholeCommandLeaves) {
  BettingTable table("min: 10");
  EXPECT_TRUE(
      breaks(table.ann.change(bet("dragon", 4)),
             "code: CODE_BELOW_MIN zone: 'dragon' limit: 10 room: 6 field: 'change.drops[0]'"
             "message: 'the minimum bet on \"dragon\" is 10, and you would be 6 short'"));
  EXPECT_TRUE(accepted(table.ann.change(bet("dragon", 4) + bet("dragon", 6))));
  EXPECT_TRUE(accepted(table.ann.change(bet("dragon", 1))));
  EXPECT_TRUE(
      refused(table.ann.change("remove { ids: 1 }"), v1::CODE_BELOW_MIN, "change.remove", 10));
  EXPECT_TRUE(refused(table.ann.change("moves { id: 1 to { x: 99 } }"), v1::CODE_BELOW_MIN,
                      "change.moves[0]", 10));
  EXPECT_TRUE(accepted(table.ann.change("remove { matching { zone: 'dragon' } }")));
}

TEST(HouseRules, MaxIsForEachOwnerAndMaxTotalForAll) {
  BettingTable table("max: 100 max_total: 150");
  ASSERT_TRUE(accepted(table.ann.change(bet("dragon", 70))));
  EXPECT_TRUE(
      breaks(table.ann.change(bet("tie", 1) + bet("dragon", 31)),
             "code: CODE_OVER_MAX zone: 'dragon' limit: 100 room: 30 field: 'change.drops[1]'"
             "message: 'the maximum bet on \"dragon\" is 100, so you may bet 30 more'"));
  ASSERT_TRUE(accepted(table.bob.change(bet("dragon", 80))));
  // Both limits are passed, and this one leaves less room.
  EXPECT_TRUE(breaks(table.ann.change(bet("dragon", 31)),
                     "code: CODE_OVER_MAX_TOTAL zone: 'dragon' limit: 150 room: 0 "
                     "field: 'change.drops[0]' message: 'the maximum for all players together on "
                     "\"dragon\" is 150, so you may bet no more'"));
  EXPECT_TRUE(accepted(table.ann.change("remove { ids: 1 }" + bet("dragon", 70))));
}

TEST(HouseRules, OfTheTableCountChipsInNoZone) {
  BettingTable table("", "max: 100 max_total: 150");
  ASSERT_TRUE(accepted(table.ann.change(chip(99, 99, 1, "value: 60") + bet("tie", 30))));
  EXPECT_TRUE(breaks(table.ann.change(bet("tiger", 11)),
                     "code: CODE_OVER_MAX limit: 100 room: 10 field: 'change.drops[0]'"
                     "message: 'the maximum bet on this table is 100, so you may bet 10 more'"));
  // The empty owner is one owner, and a dealer is bound too.
  ASSERT_TRUE(accepted(table.dealer.change(bet("tie", 60))));
  EXPECT_TRUE(
      refused(table.dealer.change(bet("tie", 1)), v1::CODE_OVER_MAX_TOTAL, "change.drops[0]", 150));
}

TEST(HouseRules, AGroupAllowsOneOfItsZones) {
  BettingTable table("group: 'side'");
  ASSERT_TRUE(accepted(table.ann.change(bet("dragon", 5) + bet("tie", 5))));
  EXPECT_TRUE(
      breaks(table.ann.change(bet("tiger", 5)),
             "code: CODE_GROUP_CONFLICT zone: 'tiger' limit: 0 room: 0 field: 'change.drops[0]'"
             "message: 'you may not bet on both \"tiger\" and \"dragon\"'"));
  EXPECT_EQ(table.bob.change(bet("dragon", 5) + bet("tiger", 5)).refusal().code(),
            v1::CODE_GROUP_CONFLICT);
  EXPECT_TRUE(accepted(table.bob.change(bet("tiger", 5))));
  EXPECT_TRUE(accepted(table.ann.change("moves { id: 1 to { x: 25 y: 5 } }")));
}

TEST(HouseRules, NeverRefuseADealersRemovalAPickAChangeOfZonesOrAPayout) {
  BettingTable table("min: 10 max: 20", "players { may_place: true may_pick: true }");
  ASSERT_TRUE(accepted(table.ann.change(chip(1, 1, 1, "value: 4") + chip(4, 1, 1, "value: 4") +
                                        chip(7, 1, 1, "value: 4") + chip(99, 1, 1, "value: 50"))));
  EXPECT_TRUE(accepted(table.dealer.change("remove { ids: 1 }" + bet("dragon", 10, "bob"))));
  EXPECT_TRUE(accepted(table.bob.change("remove { ids: 2 }")));
  // Ann's stake is below the minimum now, which does not keep her from betting elsewhere.
  EXPECT_TRUE(accepted(table.ann.change(chip(25, 1, 1, "value: 10"))));
  EXPECT_TRUE(accepted(table.deal(
      "set_zones { zones { name: 'far' max: 1 shape { circle { x: 99 radius: 5 } } } }")));
  ASSERT_TRUE(accepted(table.deal("seal {}")));
  EXPECT_TRUE(accepted(table.dealer.change(bet("dragon", 1'000, "bob") + bet("tiger", 1, "bob"))));
}

TEST(HouseRules, ThatMakeNoSenseAreRefusedByPlace) {
  BettingTable table;
  const auto set = [&table](const std::string& rules) {
    return table.deal("set_zones { zones { name: 'a' shape { circle {} } " + rules + " } }");
  };
  const std::uint64_t sequence = table.sequence();
  const std::string zone = "set_zones.zones[0].";
  EXPECT_TRUE(refused(set("min: 11 max: 10"), v1::CODE_INVALID_ARGUMENT, zone + "min", 10));
  EXPECT_TRUE(refused(set("min: 11 max_total: 10"), v1::CODE_INVALID_ARGUMENT, zone + "min", 10));
  EXPECT_TRUE(
      refused(set("max: 9007199254740992"), v1::CODE_LIMIT_EXCEEDED, zone + "max", kMaxValue));
  EXPECT_TRUE(refused(set("group: '" + std::string(65, 'g') + "'"), v1::CODE_LIMIT_EXCEEDED,
                      zone + "group", 64));
  EXPECT_TRUE(refused(
      table.deal("replace_settings { settings {} zones { name: 'a' shape { circle {} } } }"),
      v1::CODE_INVALID_ARGUMENT, "replace_settings.replace_zones"));
  EXPECT_TRUE(refused(table.deal("replace_settings { replace_zones: true }"),
                      v1::CODE_INVALID_ARGUMENT, "replace_settings.settings"));
  EXPECT_EQ(table.sequence(), sequence);
  EXPECT_TRUE(accepted(set("min: 10 max: 10")));
}

TEST(Stakes, AreInTheReplyIfAskedAndInItsRepeat) {
  BettingTable table;
  EXPECT_TRUE(is(table.ann.change(bet("tiger", 5) + bet("tie", 2)).change(), "first_id: 1"));
  const std::string command =
      "table: 't' key { name: 'k' }" +
      change("report_stakes: true moves { id: 1 to { x: 5 y: 5 } }" + bet("dragon", 3));
  const std::string expected =
      "first_id: 3 stakes { zone: 'dragon' owner: 'ann' count: 2 value: 8 }"
      "stakes { zone: 'tiger' owner: 'ann' } table_stakes { owner: 'ann' count: 3 value: 10 }";
  EXPECT_TRUE(is(table.ann.call(command).change(), expected));
  EXPECT_TRUE(is(table.ann.call(command).change(), expected));
}

// The test's client throws if a message is larger than a frame.
TEST(Stakes, AreCutShortToFitAFrame) {
  Room room(limits_with([](Limits& limits) { limits.frame_bytes = 4'096; }));
  for (int index = 0; index < 100; ++index) {
    const std::string owner = std::string(60, 'o') + std::to_string(index);
    ASSERT_TRUE(accepted(room.change(chip(index, 0, 1, "owner: '" + owner + "'"))));
  }
  const v1::Reply reply = room.change("report_stakes: true remove { all: true }");
  EXPECT_TRUE(reply.change().stakes_truncated());
  EXPECT_EQ(reply.change().removed_count(), 100U);
}

TEST(Totals, ForOneOwnerOrZoneCostTheirRowsAlone) {
  Room room;
  room.call("set_zones { zones { name: 'a' shape { circle { x: -50 radius: 5 } } } }");
  room.change(chip(-50, 0, 1, "owner: 'ann' value: 3"));
  v1::Change crowd;
  for (int index = 0; index < 5'000; ++index)
    client::add_drop(crowd, {3.0 * index, 0, 1, 1, std::to_string(index)});
  ASSERT_TRUE(accepted(room.dealer->call(client::change("t", crowd))));
  room.call("seal {}");
  // Sealed totals are read from the store, in chunks of some hundred rows.
  for (const char* query : {"owner: 'ann'", "zone: 'a'", "zone: 'a' owner: 'ann'",
                            "round: 1 owner: 'ann'", "round: 1 zone: 'a'"}) {
    const std::uint64_t work = room.server.observer().work;
    EXPECT_TRUE(is(room.call(std::string("get_totals {") + query + "}").totals(),
                   "totals { zone: 'a' owner: 'ann' count: 1 value: 3 }"));
    EXPECT_LT(room.server.observer().work - work,
              std::string(query).starts_with("round") ? 4'000U : 50U)
        << query;
  }
  const std::uint64_t work = room.server.observer().work;
  EXPECT_EQ(room.call("get_totals { zone: '' page_size: 2 }").totals().totals_size(), 2);
  EXPECT_LT(room.server.observer().work - work, 50U);
  EXPECT_TRUE(
      refused(room.call("get_totals { zone: 'b' }"), v1::CODE_ZONE_NOT_FOUND, "get_totals.zone"));
}

TEST(ReplacingSettings, KeepsTheChipsAndGivesWatchersASnapshot) {
  BettingTable table;
  ASSERT_TRUE(accepted(table.ann.change(bet("tiger", 500) + bet("dragon", 5))));
  table.bob.call("table: 't' watch {}");
  table.bob.take();
  EXPECT_EQ(table.ann.call("table: 't' replace_settings {}").refusal().code(), v1::CODE_FORBIDDEN);
  ASSERT_TRUE(accepted(table.deal(
      "replace_settings { settings { max: 100 } replace_zones: true"
      "  zones { name: 'new' shape { circle { x: 5 y: 5 radius: 9 } } }"
      "  zones { name: 'tiger' max: 7 shape { rect { x: 20 width: 10 height: 10 } } } }")));

  const Messages messages = table.bob.take();
  ASSERT_EQ(outline(messages), "snapshot:4 caught_up:4");
  const v1::Summary& summary = messages[0].snapshot().summary();
  EXPECT_EQ(summary.settings().max(), 100U);
  EXPECT_EQ(summary.zones(0).name(), "new");
  EXPECT_TRUE(is(summary.totals(0), "zone: 1 count: 1 value: 5"));
  EXPECT_TRUE(is(summary.totals(1), "zone: 2 count: 1 value: 500"));
  EXPECT_EQ(table.ann.change(bet("new", 1)).refusal().code(), v1::CODE_OVER_MAX);
  EXPECT_TRUE(accepted(table.ann.change("remove { ids: 2 }")));
}

TEST(ReplacingSettings, KeepsThrowsWithinTheNewBounds) {
  BettingTable table("budget: 1");
  ASSERT_TRUE(accepted(table.ann.change(chip(2, 2, 1))));
  ASSERT_TRUE(accepted(table.deal(
      "replace_settings { settings { bounds { rect { x: 5 width: 50 height: 50 } } } }")));
  ASSERT_TRUE(accepted(table.ann.change(bet("dragon", 1))));
  EXPECT_GE(table.dealer.look("t").chips(1).x(), 5);
}

}  // namespace
}  // namespace baize::tests
