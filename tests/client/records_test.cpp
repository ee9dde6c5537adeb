// The builders for results and records, on the real server.

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "baize/client/client.hpp"
#include "client/local_server.hpp"
#include "client/script.hpp"

namespace baize::client {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Values = std::vector<std::int64_t>;

class RecordedTable : public testing::Test {
 protected:
  void SetUp() override { epoch = create(); }

  v1::Reply must(v1::Request request) {
    const Result result = client.call(std::move(request));
    EXPECT_TRUE(result.accepted()) << describe(result.refusal());
    return result.reply;
  }

  // Returns the new table's epoch.
  std::uint64_t create() {
    return must(create_table("t", {}, parse<v1::Settings>("record_days: 1"))).epoch();
  }

  static v1::Request bet(const std::string& owner, std::uint64_t value) {
    return place("t", {.radius = 1, .value = value, .owner = owner});
  }

  // This and `values_bet` ask for pages of one row, so that a walk that stops early is noticed.
  Numbers rounds(RoundsFilter filter = {}) {
    v1::Request query = list_rounds("t", filter);
    query.mutable_list_rounds()->set_page_size(1);
    Numbers numbers;
    const Result result = client.call_paged(query, [&numbers](const v1::Reply& page) {
      for (const v1::RoundRecord& round : page.rounds().rounds()) numbers.push_back(round.number());
    });
    EXPECT_TRUE(result.accepted()) << describe(result.refusal());
    return numbers;
  }

  Values values_bet(std::uint64_t round, const BetsFilter& filter = {}) {
    v1::Request query = list_bets("t", round, filter);
    query.mutable_list_bets()->set_page_size(1);
    Values values;
    const Result result = client.call_paged(query, [&values](const v1::Reply& page) {
      for (const v1::Bet& row : page.bets().bets()) values.push_back(row.value());
    });
    EXPECT_TRUE(result.accepted()) << describe(result.refusal());
    return values;
  }

  LocalServer server;
  Client client{server.address()};
  std::uint64_t epoch = 0;
};

TEST_F(RecordedTable, TakesOneOutcomeAndRefusesAnotherWithTheFirst) {
  EXPECT_EQ(client.call(announce("t", 1, "dragon")).refusal().code(), v1::CODE_NOT_SEALED);
  must(seal("t"));
  EXPECT_EQ(client.call(announce("t", 2, "dragon")).refusal().code(), v1::CODE_WRONG_ROUND);
  must(announce("t", 1, "dragon"));
  must(announce("t", 1, "dragon"));
  for (const v1::Request& another : {announce("t", 1, "tiger"), void_round("t", 1)}) {
    const Result result = client.call(another);
    EXPECT_EQ(result.refusal().code(), v1::CODE_ALREADY_ANNOUNCED);
    EXPECT_EQ(result.refusal().announced().result(), "dragon");
  }
}

TEST_F(RecordedTable, MirrorHoldsAnOutcomeUntilTheNextRound) {
  must(seal("t"));
  const v1::Reply announced = must(announce("t", 1, "dragon"));
  const auto mirror = client.watch("t");
  const auto round_after = [&](const v1::Reply& reply) {
    EXPECT_TRUE(
        client.run_until([&] { return mirror->sequence() == reply.sequence(); }, kPatience));
    return mirror->round();
  };
  EXPECT_EQ(round_after(announced).result(), "dragon");

  const v1::Reply opened = must(open_round("t", {.time_limit = std::chrono::hours(1)}));
  EXPECT_FALSE(round_after(opened).has_result());
  EXPECT_NE(opened.change().deadline(), 0U);
  EXPECT_EQ(opened.change().deadline(), mirror->round().deadline());

  EXPECT_TRUE(round_after(must(void_round("t", 2))).voided());
  EXPECT_FALSE(round_after(must(open_round("t"))).voided());
}

TEST_F(RecordedTable, ListsARoundsBetsByOwnerAndKey) {
  must(bet("ann", 1));
  must(with_key(bet("ann", 2), "second"));
  must(bet("", 4));
  must(remove_chips("t", {1}));
  EXPECT_EQ(values_bet(1), (Values{1, 2, 4, -1}));
  EXPECT_EQ(values_bet(1, {.owner = "ann"}), (Values{1, 2, -1}));
  EXPECT_EQ(values_bet(1, {.owner = ""}), Values{4});
  EXPECT_EQ(values_bet(0, {.key = "second"}), Values{2});
}

TEST_F(RecordedTable, ReadsAnEarlierTableOfTheSameNameByItsEpoch) {
  must(bet("ann", 5));
  must(seal("t"));
  must(open_round("t"));
  must(delete_table("t"));
  create();
  must(bet("ann", 7));

  EXPECT_EQ(rounds(), Numbers{1});
  EXPECT_EQ(rounds({.epoch = epoch}), (Numbers{2, 1}));
  EXPECT_EQ(rounds({.all_epochs = true}), (Numbers{1, 2, 1}));
  EXPECT_EQ(values_bet(1), Values{7});
  EXPECT_EQ(values_bet(1, {.epoch = epoch}), Values{5});
  const v1::TotalsPage page = must(get_totals("t", 1, {.epoch = epoch})).totals();
  ASSERT_EQ(page.totals_size(), 1);
  EXPECT_EQ(page.totals(0).value(), 5U);
}

}  // namespace
}  // namespace baize::client
