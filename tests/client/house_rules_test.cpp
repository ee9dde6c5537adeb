// The builders for polygons, house rules and allowances, on the real server.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "baize/client/client.hpp"
#include "client/local_server.hpp"
#include "client/script.hpp"

namespace baize::client {
namespace {

class DragonTable : public testing::Test {
 protected:
  void SetUp() override {
    v1::Zone dragon = zone("dragon", polygon({{0, 0}, {40, 0}, {0, 40}}));
    dragon.set_max(100);
    ASSERT_TRUE(
        client.call(create_table("t", {dragon, zone("tie", circle(60, 0, 10))})).accepted());
  }

  Result bet(const std::string& zone, std::uint64_t value, const std::string& owner = "ann") {
    return client.call(
        with_stakes(throw_chip("t", {.zone = zone, .radius = 1, .value = value, .owner = owner})));
  }

  std::vector<std::uint64_t> totals(const TotalsFilter& filter) {
    const Result result = client.call(get_totals("t", 0, filter));
    std::vector<std::uint64_t> values;
    for (const v1::OwnerTotal& row : result.reply.totals().totals()) values.push_back(row.value());
    return values;
  }

  LocalServer server;
  Client client{server.address()};
};

TEST_F(DragonTable, ProbesWithAHole) {
  client.send(place("t", {.x = 1, .y = 1, .radius = 0.5}));
  client.send(place("t", {.x = 5, .y = 5, .radius = 0.5}));
  const v1::Shape frame =
      polygon_of_rings({{{0, 0}, {9, 0}, {9, 9}, {0, 9}}, {{3, 3}, {7, 3}, {7, 7}, {3, 7}}});
  EXPECT_EQ(ids_of(client.call(hit("t", frame)).reply.chips().chips()), Ids{1});
}

TEST_F(DragonTable, NamesARingThatIsTooShort) {
  const Result result = client.call(hit("t", polygon({{0, 0}, {1, 1}})));
  EXPECT_EQ(result.outcome, Outcome::kRefused);
  EXPECT_TRUE(result.refusal().field().starts_with("hit.probe.polygon.rings[0]"));
}

TEST_F(DragonTable, ReportsAStakeAndThenTheRoomThatIsLeft) {
  ASSERT_TRUE(bet("dragon", 30).accepted());
  const v1::ChangeResult change = bet("dragon", 40).reply.change();
  ASSERT_EQ(change.stakes_size(), 1);
  EXPECT_EQ(change.stakes(0).value(), 70U);

  const Result refused = bet("dragon", 40);
  EXPECT_EQ(refused.outcome, Outcome::kRefused);
  EXPECT_EQ(refused.refusal().code(), v1::CODE_OVER_MAX);
  EXPECT_EQ(refused.refusal().room(), 30U);
}

TEST_F(DragonTable, TotalsOneOwnerOrZone) {
  bet("dragon", 1);
  bet("dragon", 2, "");
  bet("tie", 4);
  client.send(place("t", {.x = -50, .radius = 1, .value = 8, .owner = "bob"}));
  using Values = std::vector<std::uint64_t>;
  EXPECT_EQ(totals({.owner = "ann"}), (Values{1, 4}));
  EXPECT_EQ(totals({.zone = "tie", .owner = "ann"}), Values{4});
  EXPECT_EQ(totals({.owner = ""}), Values{2});
  EXPECT_EQ(totals({.zone = ""}), Values{8});
  EXPECT_EQ(totals({}).size(), 4U);
}

TEST_F(DragonTable, GrantsAllowancesWithARoundAndDuringIt) {
  ASSERT_TRUE(
      client.call(replace_settings("t", parse<v1::Settings>("allowances: true"))).accepted());
  ASSERT_EQ(client.call(open_round("t", {.grants = {{"ann", 50}}})).reply.round(), 2U);
  EXPECT_TRUE(bet("tie", 50).accepted());
  EXPECT_EQ(bet("tie", 1).refusal().code(), v1::CODE_OVER_ALLOWANCE);

  const auto raise = [this](std::uint64_t round, std::uint64_t expected) {
    return client.call(grant_allowances("t", round, {{"ann", 80, expected}})).refusal().code();
  };
  EXPECT_EQ(raise(1, 50), v1::CODE_WRONG_ROUND);
  EXPECT_EQ(raise(2, 0), v1::CODE_WRONG_ALLOWANCE);
  EXPECT_EQ(raise(2, 50), v1::CODE_UNSPECIFIED);
  const v1::Allowance allowance = client.call(get_allowance("t", "ann")).reply.allowance();
  EXPECT_EQ(allowance.value(), 80U);
  EXPECT_EQ(allowance.stake(), 50U);
}

TEST_F(DragonTable, MirrorTakesNewSettingsAndZonesInMidWatch) {
  const auto mirror = client.watch("t");
  const auto follow = [&](const Result& result) {
    ASSERT_TRUE(result.accepted()) << describe(result.refusal());
    ASSERT_TRUE(
        client.run_until([&] { return mirror->sequence() == result.reply.sequence(); }, kPatience));
  };
  follow(bet("dragon", 5));
  EXPECT_TRUE(mirror->zones().begin()->second.has_center());

  follow(client.call(replace_settings("t", parse<v1::Settings>("max: 70"))));
  EXPECT_EQ(mirror->settings().max(), 70U);
  EXPECT_EQ(mirror->zones().size(), 2U);

  follow(client.call(replace_settings("t", {}, {})));
  EXPECT_EQ(mirror->settings().max(), 0U);
  EXPECT_TRUE(mirror->zones().empty());
  ASSERT_NE(mirror->find(1), nullptr);
  EXPECT_EQ(mirror->find(1)->zone(), 0U);

  follow(client.call(remove_all("t")));
  EXPECT_TRUE(mirror->chips().empty());
  EXPECT_EQ(mirror->mismatches(), 0U);
}

}  // namespace
}  // namespace baize::client
