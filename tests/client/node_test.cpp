// A session that follows its tables from node to node.

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "client/script.hpp"

namespace baize::client {
namespace {

using namespace std::chrono_literals;
using Addresses = std::vector<std::string>;

// Plays several nodes, each by its address.
class NodeScript : public Script {
 public:
  explicit NodeScript(const Addresses& seeds, const Options& options = {}, std::uint64_t seed = 1)
      : Script(options, seed, seeds) {}

  Addresses wanted() {
    settle();
    Addresses addresses;
    for (const Session::Wanted& one : session.wanted_connections())
      addresses.push_back(one.address);
    return addresses;
  }

  // What follows is said and heard by this node.
  NodeScript& at(const std::string& address) {
    const Addresses addresses = wanted();
    const auto index = std::ranges::find(addresses, address) - addresses.begin();
    connection = session.wanted_connections().at(static_cast<std::size_t>(index)).number;
    return *this;
  }

  static std::string moved_to(const std::string& address) {
    return "{ code: CODE_MOVED retryable: true owner { address: '" + address + "' } }";
  }
  void redirect(std::uint64_t id, const std::string& to) { answer(id, "refusal " + moved_to(to)); }

  // Leaves table t with b, and the next id at 2.
  void follow_to_b() {
    at("a:1").connect();
    bet("first");
    redirect(only_sent().id(), "b:1");
    at("b:1").connect();
    answer(only_sent().id());
  }
};

TEST(Nodes, ATablesRequestsFollowItInOrderWithTheirKeysWhileOthersStay) {
  NodeScript script({"a:1"});
  script.at("a:1").connect();
  script.bet("1");
  script.bet("2");
  const std::vector<v1::Request> first = script.sent();
  script.redirect(1, "b:1");
  script.bet("3");
  script.bet("other", "u");
  EXPECT_EQ(ids_of(script.sent()), Ids{4});
  EXPECT_EQ(script.wanted(), Addresses{"a:1"}) << "a reply is still to come";
  script.redirect(2, "b:1");

  script.at("b:1").connect();
  EXPECT_EQ(script.only_sent().SerializeAsString(), first.at(0).SerializeAsString());
  script.answer(1);
  EXPECT_EQ(ids_of(script.sent()), (Ids{2, 3}));
  script.answer(2);
  script.answer(3);
  script.bet("later");
  EXPECT_EQ(ids_of(script.sent()), Ids{5});
  EXPECT_TRUE(script.at("a:1").sent().empty());
}

TEST(Nodes, ADeadOwnerIsAskedForAgainAndAgainUntilAnotherTakesOver) {
  NodeScript script({"a:1"});
  std::vector<ConnectionState> states;
  script.follow_to_b();
  script.session.on_connection(
      [&](ConnectionState state, const auto&) { states.push_back(state); });
  script.bet("in doubt");
  const v1::Key key = script.only_sent().key();
  script.cut();
  for (int round = 0; round < 8; ++round) {
    script.at("a:1").redirect(script.at("a:1").only_sent().id(), "b:1");
    script.at("b:1").cut();
    EXPECT_TRUE(script.at("a:1").sent().empty());
    EXPECT_LE(script.skip(), 1s);
  }
  EXPECT_EQ(script.only_sent().key().SerializeAsString(), key.SerializeAsString());
  script.answer(2, "repeated_key: true");
  EXPECT_EQ(script.outcome("in doubt"), Outcome::kAccepted);
  EXPECT_TRUE(states.empty());
}

TEST(Nodes, ASilentOwnerIsGivenUpSoonAndNotWaitedForAgain) {
  NodeScript script({"a:1"});
  script.follow_to_b();
  script.bet("in doubt");
  script.only_sent();
  EXPECT_EQ(script.skip(), 1s);
  EXPECT_TRUE(script.only_sent().has_ping());
  EXPECT_EQ(script.skip(), 3s);
  script.at("a:1").redirect(script.at("a:1").only_sent().id(), "b:1");
  EXPECT_EQ(script.skip(), 1s);
  EXPECT_EQ(script.wanted(), (Addresses{"a:1", "b:1"}));
  EXPECT_EQ(script.only_sent().id(), 2);
}

TEST(Nodes, ARedirectSettlesNothingAboutAnEarlierCopy) {
  NodeScript script({"a:1"}, {.request_timeout = 2s});
  script.follow_to_b();
  script.bet("in doubt");
  script.only_sent();
  script.cut();
  script.bet("never applied", "u");
  for (const v1::Request& request : script.at("a:1").sent()) script.redirect(request.id(), "b:1");
  script.wait(999ms);
  script.session.close();
  script.settle();
  EXPECT_EQ(script.outcome("in doubt"), Outcome::kUnknown);
  EXPECT_EQ(script.outcome("never applied"), Outcome::kUnreachable);
}

TEST(Nodes, AnotherNodesRefusalIsFinalOnlyIfNoLateCopyCouldBeAccepted) {
  NodeScript script({"a:1"});
  script.follow_to_b();
  script.bet("any round");
  script.send("its round", in_open_round(place("t", {.radius = 1}), 4));
  script.send("a round to come", in_open_round(place("t", {.radius = 1}), 5));
  script.sent();
  script.cut();
  script.bet("sent once");
  EXPECT_EQ(ids_of(script.at("a:1").sent()), (Ids{2, 3, 4, 5}));
  for (const std::uint64_t id : {2, 3, 5})
    script.answer(id, "round: 4 refusal { code: CODE_SEALED }");
  script.answer(4, "round: 4 refusal { code: CODE_WRONG_ROUND }");
  EXPECT_EQ(script.outcome("any round"), Outcome::kUnknown);
  EXPECT_EQ(script.outcome("its round"), Outcome::kRefused);
  EXPECT_EQ(script.outcome("a round to come"), Outcome::kUnknown);
  EXPECT_EQ(script.outcome("sent once"), Outcome::kRefused);
}

TEST(Nodes, RedirectsInACircleToOneselfOrToNowhereArePaced) {
  for (const Addresses& targets : {Addresses{"a:1", "b:1"}, Addresses{"b:1"}, Addresses{"junk"}}) {
    NodeScript script({"a:1"});
    script.follow_to_b();
    script.bet("lost");
    const Time start = script.now;
    for (std::size_t hop = 0; hop < 6; ++hop) {
      while (script.at("a:1").sent().empty() && script.at("b:1").sent().empty()) script.skip();
      script.redirect(2, targets[hop % targets.size()]);
    }
    EXPECT_GE(script.now - start, 700ms);
  }
}

TEST(Nodes, ANodeThatIsUnavailableIsLeftForEachOtherInTurn) {
  NodeScript script({"a:1", "b:1", "c:1"});
  const std::string first = script.wanted().at(0);
  script.at(first).connect();
  script.bet("1");
  std::set<std::string> tried{first};
  for (int round = 0; round < 2; ++round) {
    script.at(first).refuse(script.at(first).only_sent().id(), v1::CODE_UNAVAILABLE, true);
    script.skip();
    tried.insert(script.wanted().at(1));
    if (round == 1) break;
    script.at(script.wanted().at(1)).cut();
    script.skip();
  }
  EXPECT_EQ(tried.size(), 3);
  script.at(script.wanted().at(1)).connect();
  script.bet("2", "u");
  EXPECT_EQ(ids_of(script.sent()), (Ids{1, 2}));
}

TEST(Nodes, AWatchResumesAtTheNewOwnerAndHearsNoOtherNode) {
  NodeScript script({"a:1"});
  script.follow_to_b();
  const auto mirror = script.session.watch("t");
  script.answer(script.only_sent().id());
  script.say("snapshot { table: 't' epoch: 7 sequence: 4 summary {} last: true }");
  script.say("watch_ended { table: 't' reason " + NodeScript::moved_to("a:1") + " }");
  script.skip();
  script.redirect(script.only_sent().id(), "a:1");

  const v1::Request resumed = script.at("a:1").only_sent();
  EXPECT_EQ(resumed.watch().after().sequence(), 4);
  script.answer(resumed.id());
  script.at("b:1").say("update { table: 't' sequence: 5 }");
  script.cut();
  EXPECT_EQ(mirror->sequence(), 4);
  script.at("a:1").say("update { table: 't' sequence: 5 }");
  EXPECT_EQ(mirror->sequence(), 5);
  EXPECT_TRUE(script.sent().empty());
}

TEST(Nodes, AClientOutlivesItsOnlySeed) {
  NodeScript script({"a:1"});
  script.follow_to_b();
  script.at("a:1").cut();
  script.at("b:1").cut();
  std::set<std::string> dialled;
  for (int attempt = 0; attempt < 4; ++attempt) {
    script.skip();
    dialled.insert(script.wanted().at(0));
    script.at(script.wanted().at(0)).cut();
  }
  EXPECT_EQ(dialled, (std::set<std::string>{"a:1", "b:1"}));
}

TEST(Nodes, ASeedThatLeadsToAConnectedNodeIsDroppedWithNothingRefused) {
  NodeScript script({"balancer:1"});
  script.at("balancer:1").connect();
  script.bet("moves");
  script.bet("stays", "u");
  script.sent();
  script.redirect(1, "a:1");
  script.at("a:1").connect();
  script.answer(script.only_sent().id());
  script.at("balancer:1").refuse(2, v1::CODE_SUPERSEDED);
  script.say("goodbye { code: CODE_SUPERSEDED }");
  script.wait(500ms);
  EXPECT_EQ(script.wanted(), Addresses{"a:1"});
  EXPECT_EQ(script.at("a:1").only_sent().id(), 2);
}

TEST(Nodes, EachSeedGetsOneFirstTryAndASilentOneHoldsUpNoOther) {
  NodeScript script({"a:1", "b:1", "c:1"}, {.retry_first_connection = false});
  const std::string silent = script.wanted().at(0);
  EXPECT_EQ(script.skip(), 1s);
  script.at(script.wanted().at(1)).cut();
  script.skip();
  script.at(script.wanted().at(1)).cut();
  script.wait(5s);
  EXPECT_EQ(script.wanted(), Addresses{silent});
  script.wait(5s);
  EXPECT_EQ(script.session.state(), ConnectionState::kClosed);
}

TEST(Nodes, ClientsAndNewTablesSpreadOverTheSeeds) {
  const Addresses seeds{"a:1", "b:1", "c:1"};
  std::set<std::string> starts;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    starts.insert(NodeScript(seeds, {}, seed).wanted().at(0));
  EXPECT_EQ(starts.size(), 3);

  NodeScript script(seeds);
  for (const char* table : {"t", "u", "v"}) script.send(table, create_table(table));
  for (const std::string& address : script.wanted()) {
    script.at(address).connect();
    EXPECT_TRUE(script.only_sent().has_create_table());
  }
  EXPECT_EQ(script.wanted().size(), 3);
}

TEST(Nodes, ANewTokenReachesEveryNode) {
  NodeScript script({"a:1"}, {.token = "old"});
  script.follow_to_b();
  script.session.set_token("new");
  for (const char* address : {"a:1", "b:1"})
    EXPECT_EQ(script.at(address).only_sent().renew().token(), "new");
}

}  // namespace
}  // namespace baize::client
