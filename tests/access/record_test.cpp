// Results, and the record of rounds and bets, through the protocol.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "access/betting_table.hpp"
#include "baize/client/requests.hpp"
#include "support/pages.hpp"
#include "support/record_model.hpp"

namespace baize::tests {
namespace {

constexpr Milliseconds kDay = 86'400'000;

std::string announce(const std::string& outcome, int round = 1) {
  return "conditions { round: " + std::to_string(round) + " } announce { " + outcome + " }";
}

TEST(Announcing, GivesASealedRoundOneResult) {
  Room room;
  EXPECT_TRUE(
      refused(room.call(announce("result: 'tiger'")), v1::CODE_NOT_SEALED, "announce.result"));
  room.call("seal {}");
  ASSERT_TRUE(accepted(room.call(announce("result: 'tiger'"))));
  room.restart();
  EXPECT_TRUE(accepted(room.call(announce("result: 'tiger'"))));
  const std::string first = "number: 1 sealed: true result: 'tiger'";
  for (const char* other : {"result: 'dragon'", "voided: true"}) {
    const v1::Reply reply = room.call("key { name: 'k' }" + announce(other));
    EXPECT_TRUE(refused(reply, v1::CODE_ALREADY_ANNOUNCED, "announce"));
    EXPECT_TRUE(is(reply.refusal().announced(), first));
    EXPECT_EQ(reply.refusal().settles(), v1::SETTLES_FOR_GOOD);
  }
  room.call("watch {}");
  EXPECT_TRUE(is(room.dealer->take().at(0).snapshot().summary().round(), first));
  room.call("open_round {}");
  EXPECT_TRUE(is(room.dealer->take().at(0).update().round(), "number: 2"));
  EXPECT_TRUE(
      refused(room.call(announce("result: 'tiger'")), v1::CODE_WRONG_ROUND, "conditions.round"));
}

TEST(Announcing, AVoidRoundSealsIt) {
  Room room;
  room.change(chip(0, 0, 1, "value: 5"));
  room.call("watch {}");
  room.dealer->take();
  ASSERT_TRUE(accepted(room.call(announce("voided: true"))));
  EXPECT_TRUE(
      is(room.dealer->take().at(0).update().round(), "number: 1 sealed: true voided: true"));
  EXPECT_TRUE(is(room.call("get_totals { round: 1 }").totals(), "totals { count: 1 value: 5 }"));
  EXPECT_TRUE(accepted(room.call(announce("voided: true"))));
  EXPECT_EQ(room.call(announce("result: '7'")).refusal().code(), v1::CODE_ALREADY_ANNOUNCED);
}

TEST(Announcing, RefusesWhatSaysNothingOrTooMuch) {
  Room room;
  room.call("seal {}");
  constexpr v1::Code kInvalid = v1::CODE_INVALID_ARGUMENT;
  EXPECT_TRUE(refused(room.call("announce { result: '7' }"), kInvalid, "conditions.round"));
  EXPECT_TRUE(refused(room.call(announce("")), kInvalid, "announce"));
  EXPECT_TRUE(refused(room.call(announce("voided: false")), kInvalid, "announce"));
  EXPECT_TRUE(refused(room.call(announce("result: ''")), kInvalid, "announce.result"));
  const auto result = [](std::size_t bytes) {
    return announce("result: '" + std::string(bytes, 'x') + "'");
  };
  EXPECT_TRUE(refused(room.call(result(1'025)), v1::CODE_LIMIT_EXCEEDED, "announce.result", 1'024));
  EXPECT_TRUE(accepted(room.call(result(1'024))));
}

TEST(Opening, RepliesWithTheDeadline) {
  Room room;
  const std::string open = "key { name: 'k' } open_round { milliseconds: 500 }";
  EXPECT_EQ(room.call(open).change().deadline(), SimulatedRuntime::kStart + 500);
  room.server.pass(100);
  EXPECT_EQ(room.call(open).change().deadline(), SimulatedRuntime::kStart + 500);
}

// A table that keeps records, and is open in round 2.
struct RecordRoom : Room {
  explicit RecordRoom(const Limits& limits = {}) : Room(limits) {
    keep(2);
    call("open_round {}");
  }

  void keep(int days) {
    EXPECT_TRUE(accepted(
        call("replace_settings { settings { record_days: " + std::to_string(days) + " } }")));
  }

  // The clock jumps, and the store then has time to purge.
  void skip(Milliseconds time) {
    server.runtime().skip_wall_time(time);
    server.pass(20'000);
    dealer.emplace(server);
  }

  v1::BetPage bets(const std::string& query) {
    return all_bets(*dealer, request("table: 't' list_bets { " + query + " }"));
  }

  std::vector<std::uint64_t> rounds(const std::string& query = {}) {
    std::vector<std::uint64_t> numbers;
    const v1::RoundPage page =
        all_rounds(*dealer, request("table: 't' list_rounds { " + query + " }"));
    for (const v1::RoundRecord& round : page.rounds()) numbers.push_back(round.number());
    return numbers;
  }

  v1::Code code(const std::string& text) { return call(text).refusal().code(); }
};

using Numbers = std::vector<std::uint64_t>;

// One line for each row, without its time.
std::string lines(const v1::BetPage& page) {
  std::string text;
  for (const v1::Bet& bet : page.bets()) {
    text += std::to_string(bet.sequence()) + " " + bet.subject() + "/" + bet.key() + " " +
            bet.zone() + "/" + bet.owner() + " " + std::to_string(bet.count()) + " " +
            std::to_string(bet.value()) + (bet.carried() ? " carried\n" : "\n");
  }
  return text;
}

TEST(Bets, TellWhoChangedWhichStakeAndAPlayerReadsOnlyTheirOwn) {
  BettingTable table("", "record_days: 1");
  table.ann.change(bet("tie", 3));
  table.deal("open_round {}");
  table.ann.call("table: 't' key { name: 'a1' }" +
                 change(bet("tiger", 5) + bet("dragon", 2) + bet("tiger", 5)));
  table.bob.change(bet("tiger", 7));
  table.deal("seal {}");
  table.deal("key { name: 'pay' }" +
             change("remove { matching { zone: 'tiger' } }" + bet("dragon", 2, "ann")));
  table.deal("remove_zones { names: 'tie' }");
  table.deal("open_round { clear: true }");

  const auto read = [](Guest& guest, const std::string& query) {
    return lines(
        all_bets(guest, request("table: 't' list_bets { round: 2 page_size: 2 " + query + " }")));
  };
  EXPECT_EQ(read(table.dealer, ""),
            "4 / tie/ann 1 3 carried\n"
            "5 ann/a1 dragon/ann 1 2\n"
            "5 ann/a1 tiger/ann 2 10\n"
            "6 bob/ tiger/bob 1 7\n"
            "8 house/pay dragon/ann 1 2\n"
            "8 house/pay tiger/ann -2 -10\n"
            "8 house/pay tiger/bob -1 -7\n"
            "9 house/ /ann 1 3\n"
            "9 house/ tie/ann -1 -3\n"
            "10 house/ /ann -1 -3\n"
            "10 house/ dragon/ann -2 -4\n");
  const std::string bobs = "6 bob/ tiger/bob 1 7\n8 house/pay tiger/bob -1 -7\n";
  EXPECT_EQ(read(table.bob, ""), bobs);
  EXPECT_EQ(read(table.dealer, "owner: 'bob'"), bobs);
  EXPECT_EQ(read(table.dealer, "key: 'a1'"), "5 ann/a1 dragon/ann 1 2\n5 ann/a1 tiger/ann 2 10\n");
  EXPECT_EQ(read(table.bob, "key: 'a1'"), "");
  for (const char* owner : {"ann", ""}) {
    EXPECT_TRUE(refused(
        table.bob.call(std::string("table: 't' list_bets { round: 2 owner: '") + owner + "' }"),
        v1::CODE_FORBIDDEN, "list_bets.owner"));
  }
  EXPECT_TRUE(refused(table.deal("list_bets { page: '2 99' }"), v1::CODE_INVALID_ARGUMENT,
                      "list_bets.page"));
  // The first round opened before the table had record_days.
  EXPECT_TRUE(
      refused(table.deal("list_bets { round: 1 }"), v1::CODE_RECORD_NOT_FOUND, "list_bets.round"));
  EXPECT_TRUE(
      refused(table.deal("list_bets { round: 4 }"), v1::CODE_RECORD_NOT_FOUND, "list_bets.round"));
  EXPECT_TRUE(
      refused(table.deal("list_bets { epoch: 1 }"), v1::CODE_RECORD_NOT_FOUND, "list_bets.epoch"));
  EXPECT_TRUE(refused(table.deal("list_bets { page: '2 x' }"), v1::CODE_INVALID_ARGUMENT,
                      "list_bets.page"));
}

// Drops one chip for each of some owners, in one command.
void crowd_in(Room& room, int owners, double y = 0) {
  v1::Change crowd;
  for (int index = 0; index < owners; ++index)
    client::add_drop(crowd, {3.0 * index, y, 1, 1, "owner " + std::to_string(index)});
  ASSERT_TRUE(accepted(room.dealer->call(client::change("t", crowd))));
}

TEST(Bets, SpanChunksAndTheTailThroughRestartsAndSnapshots) {
  for (const std::size_t slack : {std::size_t{0}, kMebibyte}) {
    RecordRoom room(limits_with([slack](Limits& limits) { limits.journal_slack_bytes = slack; }));
    for (int count = 1; count <= 1'500; ++count) {
      room.change("remove { all: true }" + chip(0, 0, 1, "value: " + std::to_string(count)));
      if (count % 400 != 0) continue;
      room.restart();
      ASSERT_EQ(room.bets("page_size: 333").bets_size(), count);
    }
    crowd_in(room, 3'000, 9);
    const std::uint64_t sealed_at = room.call("seal {}").sequence();
    EXPECT_GT(room.server.store().count_documents(), 10U);
    const v1::TotalsPage totals =
        all_totals(*room.dealer, request("table: 't' get_totals { round: 2 page_size: 700 }"));
    EXPECT_EQ(totals.totals_size(), 3'001);
    EXPECT_TRUE(same(sum_up(room.bets(""), sealed_at), totals));
    EXPECT_TRUE(is(room.call("get_totals { round: 2 owner: 'owner 2999' }").totals(),
                   "totals { owner: 'owner 2999' count: 1 value: 1 }"));
  }
}

TEST(SealedTotals, KeepTheOrderOfZonesWhoseNamesStartAlike) {
  Room room;
  const std::vector<std::string> names{"a", std::string("a\0", 2), std::string("a\0b", 3), "a\1",
                                       "ab"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    const double y = 10.0 * static_cast<double>(index);
    room.dealer->call(
        client::set_zones("t", {client::zone(names[index], client::rect(0, y, 9'000, 1))}));
    crowd_in(room, 1'000, y);
  }
  room.call("seal {}");
  for (const std::string filter : {"", "owner: 'owner 7'", "zone: 'a\\0'"}) {
    const auto read = [&](int round) {
      return all_totals(*room.dealer, request("table: 't' get_totals { page_size: 900 round: " +
                                              std::to_string(round) + " " + filter + " }"));
    };
    EXPECT_FALSE(read(0).totals().empty());
    EXPECT_TRUE(same(read(1), read(0))) << filter;
  }
}

TEST(Records, ThatLackAChunkAreRefusedAndNeverShownInPart) {
  RecordRoom room;
  crowd_in(room, 3'000);
  room.call("seal {}");
  for (const char kind : {'b', 't'}) {
    // The second chunk of each kind is lost.
    const store::KeyRange all{{kind}, {static_cast<char>(kind + 1)}};
    room.server.store().lose("t",
                             room.server.store().read_documents("t", all, kMebibyte).at(1).key);
  }
  EXPECT_TRUE(refused(room.call("list_bets {}"), v1::CODE_RECORD_NOT_FOUND, "list_bets.round"));
  EXPECT_TRUE(
      refused(room.call("get_totals { round: 2 }"), v1::CODE_SEAL_NOT_FOUND, "get_totals.round"));
  room.server.store().load_fails = [] { return true; };
  EXPECT_EQ(room.code("list_bets {}"), v1::CODE_UNAVAILABLE);
}

TEST(Records, AreReadWhileACommitIsHeldUpAndAfterItIfTheyDependOnIt) {
  RecordRoom room;
  room.server.runtime().hold_store(true);
  room.dealer->send("table: 't' seal {}");
  room.dealer->send("table: 't' get_totals { round: 2 }");
  EXPECT_EQ(outline(room.dealer->take()), "");
  room.server.runtime().hold_store(false);
  EXPECT_EQ(outline(room.dealer->take()), "reply reply");
  room.server.runtime().hold_store(true);
  EXPECT_EQ(room.rounds(), (Numbers{2, 1}));
}

TEST(Rounds, TheLastHundredAreKeptAndSoAreTheLastHundredSeals) {
  RecordRoom room;
  room.keep(0);
  room.call("seal {}");
  for (int count = 0; count < 150; ++count) room.call("open_round {}");
  room.skip(3 * kDay);
  const Numbers rounds = room.rounds("page_size: 30");
  ASSERT_EQ(rounds.size(), 101U);
  EXPECT_EQ((Numbers{rounds[0], rounds[99], rounds[100]}), (Numbers{152, 53, 2}));
  EXPECT_TRUE(accepted(room.call("get_totals { round: 2 }")));
  EXPECT_TRUE(room.call("list_rounds {}").rounds().rounds(1).voided());
  // The store holds the heads of the 100 rounds that have ended, and the totals of one.
  EXPECT_EQ(room.server.store().count_documents(), 101U);
}

TEST(Records, LastForTheTermThatTheirRoundOpenedWithAndOutliveTheTable) {
  RecordRoom room;
  room.change(chip(0, 0, 1, "value: 5"));
  room.keep(9);
  room.call("seal {}");
  // The term counts from the round's end.
  room.skip(5 * kDay);
  room.call("open_round {}");
  room.call("delete_table {}");
  room.restart();

  room.skip(2 * kDay - 60'000);
  EXPECT_EQ(room.rounds(), (Numbers{3, 2}));
  EXPECT_EQ(room.bets("round: 2").bets_size(), 1);
  EXPECT_TRUE(accepted(room.call("get_totals { round: 2 }")));
  // The store has yet to purge the round, which must make no difference.
  room.server.runtime().skip_wall_time(40'000);
  EXPECT_EQ(room.rounds(), Numbers{3});
  EXPECT_EQ(room.code("list_bets { round: 2 }"), v1::CODE_RECORD_NOT_FOUND);
  EXPECT_EQ(room.code("get_totals { round: 2 }"), v1::CODE_SEAL_NOT_FOUND);

  room.skip(7 * kDay + 60'000);
  EXPECT_EQ(room.code("list_rounds {}"), v1::CODE_TABLE_NOT_FOUND);
  EXPECT_EQ(room.server.store().count_documents(), 0U);
}

TEST(Records, OfAnEarlierTableNeedItsEpoch) {
  RecordRoom room;
  room.change(chip(0, 0, 1, "value: 5"));
  room.call("seal {}");
  room.call("delete_table {}");
  // The name leaves memory, and the time passes after which a name with no records is forgotten.
  room.server.pass(2 * room.server.limits().key_milliseconds + 1);
  room.restart();
  room.call("create_table { settings { record_days: 1 } }");
  room.call("open_round {}");

  const std::string earlier = "epoch: " + std::to_string(room.epoch);
  EXPECT_EQ(room.code("get_totals { round: 2 }"), v1::CODE_SEAL_NOT_FOUND);
  EXPECT_EQ(room.call("get_totals { round: 2 " + earlier + " }").totals().totals(0).value(), 5U);
  EXPECT_EQ(room.code("get_totals { " + earlier + " }"), v1::CODE_WRONG_EPOCH);
  EXPECT_EQ(room.bets("round: 2").bets_size(), 0);
  EXPECT_EQ(room.bets(earlier).bets_size(), 2);
  EXPECT_EQ(room.rounds(), (Numbers{2, 1}));
  EXPECT_EQ(room.rounds(earlier), Numbers{2});
  EXPECT_EQ(room.rounds("all_epochs: true page_size: 1"), (Numbers{2, 1, 2}));
}

TEST(Records, KeepTheirEpochThroughARestoreWhichMarksTheRoundUnderWay) {
  RecordRoom room;
  room.change(chip(0, 0, 1));
  room.server.store().generation = 77;
  room.restart();
  const std::uint64_t restored = room.change(chip(5, 0, 1)).epoch();
  room.restart();
  room.call("open_round {}");
  room.restart();

  const v1::RoundPage page = room.call("list_rounds {}").rounds();
  ASSERT_EQ(page.rounds_size(), 3);
  for (const v1::RoundRecord& round : page.rounds()) {
    EXPECT_EQ(round.epoch(), round.number() == 3 ? restored : room.epoch);
    EXPECT_EQ(round.restored(), round.number() == 2);
  }
  const std::string before = "epoch: " + std::to_string(room.epoch);
  const std::string after = "epoch: " + std::to_string(restored);
  EXPECT_EQ(room.bets("round: 2 " + before).bets_size(), 2);
  EXPECT_EQ(room.bets("round: 2 " + after).bets_size(), 2);
  // The backup did not have the round 3 of the old epoch, if there was one.
  EXPECT_EQ(room.code("list_bets { round: 3 " + before + " }"), v1::CODE_RECORD_NOT_FOUND);
  EXPECT_EQ(room.rounds(after), (Numbers{3, 2}));
}

TEST(LargeReplies, SayThatTheirAllowancesAreGoneIfTheDocumentIs) {
  Room room;
  room.call("replace_settings { settings { allowances: true } }");
  std::string command = "key { name: 'k' } conditions { round: 1 } grant_allowances {";
  for (int owner = 0; owner < 100; ++owner)
    command += " grants { owner: 'p" + std::to_string(owner) + "' }";
  ASSERT_EQ(room.call(command + "}").change().earlier_allowances_size(), 100);
  room.server.store().lose("t", room.server.store().read_documents("t", {"k", "l"}, 0).at(0).key);
  EXPECT_TRUE(is(room.call(command + "}").change(), "earlier_allowances_truncated: true"));
}

TEST(LargeReplies, AreRepeatedWholeAndTakeNoRoomFromADealersKeys) {
  Room room(limits_with([](Limits& limits) { limits.keys = 10; }));
  const auto open = [&room](int round) {
    return room.call("key { name: 'open-" + std::to_string(round) +
                     "' } open_round { clear: true }");
  };
  std::vector<v1::ChangeResult> results;
  for (int round = 0; round < 20; ++round) {
    crowd_in(room, 300 + round);
    results.push_back(open(round).change());
    ASSERT_EQ(results.back().removed_size(), 300 + round);
  }
  room.restart();
  for (int round = 0; round < 20; ++round) {
    const v1::Reply reply = open(round);
    EXPECT_TRUE(reply.repeated_key());
    EXPECT_TRUE(same(reply.change(), results[round]));
  }

  // A longer key time keeps the key, though the document is purged when it was due.
  room.restart(limits_with([](Limits& limits) { limits.key_milliseconds = kDay; }));
  room.server.pass(1'000'000);
  room.restart();
  EXPECT_TRUE(
      is(open(0).change(), "removed_count: 300 removed_value: 300 removed_truncated: true"));
}

}  // namespace
}  // namespace baize::tests
