// Rounds, conditions, settings and what players may do, through the protocol.

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "support/expectations.hpp"

namespace baize::tests {
namespace {

// A table "t" with the zone "a" around the origin, on a server that asks for tokens.
class Game {
 public:
  explicit Game(const std::string& settings = {}, const Limits& limits = {})
      : server(limits, 1, Access::kTokens) {
    EXPECT_TRUE(accepted(
        deal("create_table { zones { name: 'a' shape { circle { radius: 10 } } } settings { " +
             settings + " } }")));
  }

  // The text is that of a request without its table.
  v1::Reply play(const std::string& who, const std::string& text) {
    return connect(who).call("table: 't' " + text);
  }
  v1::Reply deal(const std::string& text) { return play("house", text); }
  v1::SnapshotPart look() { return connect("house").look("t"); }
  v1::Round round() { return look().summary().round(); }
  v1::Reply totals(int round) {
    return deal("get_totals { round: " + std::to_string(round) + " }");
  }

  TestClient connect(const std::string& who) {
    return TestClient(server, TestClient::Start::kWithHello, who == "house" ? "" : who);
  }

  ::testing::AssertionResult refuses(const std::string& who, const std::string& text, v1::Code code,
                                     const std::string& field = {},
                                     std::optional<double> limit = {}) {
    const v1::SnapshotPart before = look();
    const v1::Reply reply = play(who, text);
    if (!same(look(), before)) return ::testing::AssertionFailure() << "the table has changed";
    return refused(reply, code, field, limit);
  }

  TestServer server;
};

std::string bet(int value, const std::string& owner = {}) {
  return change("drops { zone: 'a' radius: 1 value: " + std::to_string(value) + " owner: '" +
                owner + "' }");
}

TEST(Rounds, ASealKeepsTheTotalsAsTheyStood) {
  Game game;
  EXPECT_TRUE(is(game.round(), "number: 1"));
  game.play("ann", bet(5));
  game.play("ann", bet(7));
  game.play("bob", change(chip(50, 0, 1, "value: 3")));
  EXPECT_TRUE(refused(game.totals(1), v1::CODE_SEAL_NOT_FOUND, "get_totals.round"));
  game.deal("seal {}");
  EXPECT_TRUE(is(game.round(), "number: 1 sealed: true"));

  EXPECT_TRUE(accepted(game.deal(bet(100, "ann"))));
  EXPECT_TRUE(accepted(game.deal("seal {}")));
  EXPECT_TRUE(accepted(game.deal("remove_zones { names: 'a' }")));
  const v1::Reply opened = game.deal("open_round { clear: true }");
  EXPECT_EQ(opened.round(), 2U);
  EXPECT_EQ(opened.change().removed_value(), 115U);
  for (int life = 0; life < 2; ++life, game.server.restart()) {
    EXPECT_TRUE(is(game.round(), "number: 2"));
    EXPECT_TRUE(is(game.totals(0).totals(), ""));
    EXPECT_TRUE(is(game.totals(1).totals(),
                   "totals { owner: 'bob' count: 1 value: 3 } "
                   "totals { zone: 'a' owner: 'ann' count: 2 value: 12 }"));
  }
}

TEST(Rounds, TheLast100SealsAreKeptInJournalAndSnapshot) {
  for (const std::size_t slack : {std::size_t{0}, kMebibyte}) {
    Game game("", limits_with([slack](Limits& limits) { limits.journal_slack_bytes = slack; }));
    for (int round = 1; round <= 130; ++round) {
      game.play("ann", bet(round));
      if (round != 120) game.deal("seal {}");
      game.deal("open_round { clear: true }");
    }
    for (int life = 0; life < 2; ++life, game.server.restart()) {
      for (int round = 1; round <= 131; ++round) {
        const v1::Reply reply = game.totals(round);
        if (round < 30 || round == 120 || round == 131) {
          EXPECT_TRUE(refused(reply, v1::CODE_SEAL_NOT_FOUND, "get_totals.round")) << round;
        } else {
          EXPECT_TRUE(is(reply.totals(), "totals { zone: 'a' owner: 'ann' count: 1 value: " +
                                             std::to_string(round) + " }"));
        }
      }
    }
  }
}

TEST(Rounds, ALateBetIsRefusedAndTheRetryOfAnEarlyOneIsNot) {
  Game game;
  const std::string early = "key { name: 'k' } conditions { round: 1 open: true }" + bet(5, "ann");
  EXPECT_TRUE(accepted(game.deal(early)));
  game.deal("seal {}");
  EXPECT_TRUE(game.refuses("ann", bet(5), v1::CODE_SEALED));
  EXPECT_TRUE(game.refuses("ann", change("remove { ids: 1 }"), v1::CODE_SEALED));
  EXPECT_TRUE(game.refuses("ann", change("moves { id: 1 to {} }"), v1::CODE_SEALED));
  EXPECT_TRUE(game.refuses("house", "conditions { open: true }" + bet(5), v1::CODE_SEALED,
                           "conditions.open"));
  game.deal("open_round {}");
  for (const char* who : {"ann", "house"}) {
    EXPECT_TRUE(game.refuses(who, "conditions { round: 1 open: true }" + bet(5),
                             v1::CODE_WRONG_ROUND, "conditions.round"));
  }
  EXPECT_TRUE(game.refuses("house", "conditions { round: 1 } seal {}", v1::CODE_WRONG_ROUND,
                           "conditions.round"));
  const v1::Reply again = game.deal(early);
  EXPECT_TRUE(again.repeated_key());
  EXPECT_EQ(again.round(), 1U);
  EXPECT_EQ(game.look().chips_size(), 1);
}

TEST(Rounds, UpdatesCarryTheRoundAndTheNote) {
  Game game;
  TestClient watcher = game.connect("ann");
  watcher.call("table: 't' watch {}");
  watcher.take();
  game.deal("note: 'no more bets' seal {}");
  game.deal("note: '\\377\\000' change {}");
  game.deal("open_round {}");
  const Messages news = watcher.take();
  ASSERT_EQ(outline(news), "update:2 update:3 update:4");
  EXPECT_TRUE(is(news[0].update().round(), "number: 1 sealed: true"));
  EXPECT_EQ(news[0].update().note(), "no more bets");
  EXPECT_FALSE(news[1].update().has_round());
  EXPECT_EQ(news[1].update().note(), std::string("\377\0", 2));
  EXPECT_TRUE(is(news[2].update().round(), "number: 2"));
  EXPECT_TRUE(game.refuses("house", "note: '" + std::string(1'025, 'n') + "' seal {}",
                           v1::CODE_LIMIT_EXCEEDED, "note", 1'024));
}

TEST(TimeLimit, SealsOnTheMillisecondWithAnUpdateOfItsOwn) {
  Game game;
  game.deal("open_round { milliseconds: 2500 }");
  TestClient watcher = game.connect("bob");
  watcher.call("table: 't' watch {}");
  game.server.pass(2'499);
  EXPECT_TRUE(accepted(game.play("ann", bet(5))));
  watcher.take();
  game.server.pass(1);
  const Messages news = watcher.take();
  ASSERT_EQ(outline(news), "update:4");
  EXPECT_TRUE(is(news[0].update().round(), "number: 2 sealed: true deadline: 1700000002500"));
  EXPECT_TRUE(game.refuses("ann", bet(5), v1::CODE_SEALED));
}

TEST(TimeLimit, EndsWithItsRound) {
  Game game;
  game.deal("open_round { milliseconds: 100 }");
  game.deal("open_round { milliseconds: 200 }");
  game.server.pass(199);
  EXPECT_FALSE(game.round().sealed());
  game.deal("seal {}");
  game.deal("open_round {}");
  game.server.pass(5'000);
  EXPECT_TRUE(is(game.round(), "number: 4"));
  EXPECT_EQ(game.look().sequence(), 5U);
}

TEST(TimeLimit, HoldsWhileTheTableIsOutOfMemory) {
  for (const bool restarts : {false, true}) {
    for (const Milliseconds away : {9'999U, 10'000U}) {
      Game game("", limits_with([](Limits& limits) { limits.idle_milliseconds = 1'000; }));
      game.deal("open_round { milliseconds: 10000 }");
      game.play("ann", bet(5));
      if (restarts) game.server.restart();
      game.server.pass(away);
      ASSERT_EQ(game.server.tables_in_memory(), 0U);

      const bool is_late = away == 10'000;
      const v1::Reply listed = game.connect("house").call("list_tables {}");
      EXPECT_EQ(listed.tables().tables(0).round().sealed(), is_late);
      EXPECT_EQ(game.play("ann", bet(7)).refusal().code(),
                is_late ? v1::CODE_SEALED : v1::CODE_UNSPECIFIED);
      game.server.pass(1);
      EXPECT_EQ(game.totals(2).totals().totals().at(0).value(), is_late ? 5U : 12U);
    }
  }
}

TEST(TimeLimit, WaitsBetweenTriesAtAFailingStore) {
  Game game;
  game.deal("open_round { milliseconds: 100 }");
  TestClient watcher = game.connect("bob");
  watcher.call("table: 't' watch {}");
  watcher.take();
  int commits = 0;
  game.server.store().commit_fault = [&commits] {
    return ++commits <= 8 ? CommitFault::kLost : CommitFault::kNone;
  };
  game.server.pass(1'000);
  EXPECT_EQ(commits, 4);
  game.server.pass(2'000);
  EXPECT_EQ(outline(watcher.take()), "update:3");
}

TEST(Conditions, ExposedIsJudgedBeforeTheCommand) {
  Game game;
  game.deal(change(chip(0, 0, 1) + chip(1, 0, 1) + chip(3, 0, 1)));
  const std::string exposed = "conditions { exposed: true }";
  for (const char* edit : {"remove { ids: 1 }", "remove { ids: [2, 1] }", "remove { all: true }",
                           "remove { matching { zone: 'a' } }", "moves { id: 1 to {} }",
                           "remove { ids: 2 } moves { id: 1 to {} }"}) {
    EXPECT_TRUE(
        game.refuses("house", exposed + change(edit), v1::CODE_NOT_EXPOSED, "conditions.exposed"))
        << edit;
  }
  // Chip 3 only touches chip 2.
  EXPECT_TRUE(accepted(game.deal(exposed + change("remove { ids: 2 }"))));
  EXPECT_TRUE(accepted(game.deal(exposed + change("moves { id: 3 to {} } moves { id: 1 to {} }"))));
}

TEST(Settings, DenominationsGiveTheRadiusAndRefuseOtherChips) {
  Game game("denominations { value: 25 radius: 3 } denominations { value: 5 radius: 2 }");
  for (int life = 0; life < 2; ++life, game.server.restart()) {
    EXPECT_TRUE(accepted(
        game.play("ann", change("drops { zone: 'a' value: 25 }" + chip(0, 0, 2, "value: 5")))));
    EXPECT_EQ(game.look().chips(2 * life).radius(), 3);
    for (const char* who : {"ann", "house"}) {
      EXPECT_TRUE(game.refuses(who, change("drops { zone: 'a' value: 5 } drops { at {} value: 6 }"),
                               v1::CODE_NOT_A_DENOMINATION, "change.drops[1].value"));
      EXPECT_TRUE(game.refuses(who, bet(5), v1::CODE_NOT_A_DENOMINATION, "change.drops[0].radius"));
    }
  }
}

TEST(Settings, BoundsHoldEveryCenter) {
  for (const char* bounds : {"circle { radius: 5 }", "rect { x: -1 y: -1 width: 4 height: 5 }"}) {
    Game game("bounds { " + std::string(bounds) + " }");
    for (int life = 0; life < 2; ++life, game.server.restart()) {
      EXPECT_TRUE(accepted(game.deal(change(chip(3, 4, 50)))));
      EXPECT_TRUE(game.refuses("house", change(chip(0, 0, 1) + chip(3, 4.0001, 1)),
                               v1::CODE_OUT_OF_BOUNDS, "change.drops[1].at"));
      EXPECT_TRUE(game.refuses("house", change("moves { id: 1 to { x: 3.0001 y: 4 } }"),
                               v1::CODE_OUT_OF_BOUNDS, "change.moves[0].to"));
    }
  }
}

TEST(Settings, AMistakeInThemCreatesNothing) {
  Room room;
  for (const auto& [settings, field] : std::array<std::pair<std::string, std::string>, 3>{{
           {"denominations { value: 5 radius: 1 } denominations { value: 5 radius: 2 }",
            "denominations[1].value"},
           {"denominations { value: 5 }", "denominations[0].radius"},
           {"bounds {}", "bounds"},
       }}) {
    const v1::Reply reply =
        room.dealer->call("table: 'u' create_table { settings { " + settings + " } }");
    EXPECT_EQ(reply.refusal().field(), "create_table.settings." + field);
    EXPECT_EQ(room.dealer->look("u").epoch(), 0U);
  }
}

TEST(Totals, ThatWouldOverflowAreRefused) {
  Game game;
  EXPECT_TRUE(accepted(game.deal(change(chip(0, 0, 1, "value: 9007199254740990")))));
  EXPECT_TRUE(accepted(game.play("ann", bet(1))));
  EXPECT_TRUE(game.refuses("ann", bet(1), v1::CODE_LIMIT_EXCEEDED, "change.drops[0].value",
                           9007199254740991.0));
  game.deal("seal {}");
  EXPECT_EQ(game.totals(1).totals().totals().at(0).value(), 9007199254740990U);
}

TEST(Players, EachRightGrantsItsOwnActionAlone) {
  struct Action {
    std::string right;
    std::string edit;
    std::string field;
  };
  // Chips 1 and 2 are ann's, and only the second is exposed. Chip 3 is bob's.
  const std::array<Action, 6> actions = {{
      {"may_place", chip(0, 0, 1), "change.drops[0].at"},
      {"may_throw", "drops { zone: 'a' radius: 1 }", "change.drops[0].zone"},
      {"may_move", "moves { id: 1 to {} }", "change.moves[0]"},
      {"may_remove", "remove { ids: 1 }", "change.remove.ids[0]"},
      {"may_remove", "remove { matching { zone: 'a' } }", "change.remove.matching"},
      {"may_pick", "remove { ids: 3 }", "change.remove.ids[0]"},
  }};
  for (const std::string granted :
       {"default", "none", "may_place", "may_throw", "may_move", "may_remove", "may_pick"}) {
    for (const Action& action : actions) {
      SCOPED_TRACE(granted + ": " + action.edit);
      const bool is_default = granted == "default";
      Game game(is_default ? ""
                           : "players { " + (granted == "none" ? "" : granted + ": true") + "}");
      game.deal(change(chip(0, 0, 1, "owner: 'ann'") + chip(1, 0, 1, "owner: 'ann'") +
                       chip(5, 0, 1, "owner: 'bob'")));
      game.server.restart();
      if (is_default ? action.right != "may_pick" : action.right == granted) {
        EXPECT_TRUE(accepted(game.play("ann", change(action.edit))));
      } else {
        const bool is_pick = granted == "may_pick" && action.edit == "remove { ids: 1 }";
        EXPECT_TRUE(game.refuses("ann", change(action.edit),
                                 is_pick ? v1::CODE_NOT_EXPOSED : v1::CODE_NOT_ALLOWED,
                                 action.field));
      }
    }
  }
}

TEST(Players, ActOnTheirOwnChipsAlone) {
  Game game;
  game.play("bob", bet(5));
  game.play("ann", bet(7));
  EXPECT_TRUE(game.refuses("ann", bet(1, "bob"), v1::CODE_NOT_ALLOWED, "change.drops[0].owner"));
  EXPECT_TRUE(game.refuses("ann", change("moves { id: 1 to {} }"), v1::CODE_NOT_ALLOWED,
                           "change.moves[0].id"));
  EXPECT_TRUE(game.refuses("ann", change("remove { all: true }"), v1::CODE_NOT_ALLOWED,
                           "change.remove.all"));
  EXPECT_EQ(game.play("ann", change("remove { matching { zone: 'a' } }")).change().removed_value(),
            7U);
  EXPECT_TRUE(is(game.totals(0).totals(), "totals { zone: 'a' owner: 'bob' count: 1 value: 5 }"));
}

TEST(Players, PickOnlyWhatNothingLiesOn) {
  Game game("players { may_pick: true }");
  game.deal(change(chip(0, 0, 1) + chip(0, 0, 1) + chip(1, 0, 1, "value: 9 owner: 'bob'")));
  for (const char* ids : {"1", "2", "[2, 3]"}) {
    EXPECT_TRUE(game.refuses("ann", change("remove { ids: " + std::string(ids) + " }"),
                             v1::CODE_NOT_EXPOSED, "change.remove.ids[0]"));
  }
  EXPECT_EQ(game.play("ann", change("remove { ids: 3 }")).change().removed_value(), 9U);
  EXPECT_TRUE(game.refuses("bob", change("remove { ids: 3 }"), v1::CODE_CHIP_NOT_FOUND,
                           "change.remove.ids[0]"));
  EXPECT_TRUE(accepted(game.play("bob", change("remove { ids: 2 }"))));
}

}  // namespace
}  // namespace baize::tests
