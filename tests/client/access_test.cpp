#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/script.hpp"

namespace baize::client {
namespace {

using namespace std::chrono_literals;

// Its client starts with the token "first". With `asks`, it has a callback that gives `fresh`.
class Guest : public Script {
 public:
  explicit Guest(bool asks = false) : Script(options(asks)) {}

  v1::Hello hello() {
    settle();
    while (session.wanted_connection() == 0) skip();
    session.opened();
    return only_sent().hello();
  }

  // The token has 100 s left, on a clock that is nothing like the client's.
  void welcome(std::uint64_t id = 0, const std::string& subject = "ann") {
    answer(id, "welcome { time: 5000 expires: 105000 subject: '" + subject + "' limits { " +
                   limits.ShortDebugString() + " } }");
  }

  void join() {
    hello();
    welcome();
  }

  void goodbye(v1::Code code) { say("goodbye { code: " + v1::Code_Name(code) + " }"); }

  std::string fresh;

 private:
  Options options(bool asks) {
    Options result = patient();
    result.token = "first";
    if (asks) {
      result.fresh_token = [this] {
        return fresh == "throw" ? throw std::runtime_error("no") : fresh;
      };
    }
    return result;
  }
};

TEST(Access, NamesItselfAsInItsKeysAndHoldsCommandsUntilTheWelcome) {
  Guest guest;
  guest.bet("a");
  const v1::Hello hello = guest.hello();
  EXPECT_EQ(hello.token(), "first");
  guest.welcome();
  EXPECT_EQ(guest.only_sent().key().name(), hello.client());

  guest.goodbye(v1::CODE_SUPERSEDED);
  EXPECT_EQ(guest.hello().client(), hello.client());
  guest.welcome();
  EXPECT_EQ(guest.only_sent().key().name(), hello.client());
}

TEST(Access, AsksOnEachConnectionAndRenewsHalfWayToTheExpiry) {
  Guest guest(true);
  guest.fresh = "second";
  EXPECT_EQ(guest.hello().token(), "second");
  guest.welcome();
  EXPECT_EQ(guest.skip(), 50s);
  EXPECT_TRUE(guest.sent().empty());
  guest.fresh = "third";
  EXPECT_EQ(guest.skip(), 25s);
  const v1::Request renewal = guest.only_sent();
  EXPECT_EQ(renewal.renew().token(), "third");

  guest.refuse(renewal.id(), v1::CODE_RATE_LIMITED, true);
  EXPECT_LE(guest.skip(), 50ms);
  EXPECT_EQ(guest.only_sent().renew().token(), "third");
  guest.welcome(renewal.id());
  EXPECT_EQ(guest.skip(), 50s);

  guest.goodbye(v1::CODE_TOKEN_EXPIRED);
  guest.fresh = "fourth";
  EXPECT_EQ(guest.hello().token(), "fourth");
}

TEST(Access, ClosesOnATokenThatNothingWillReplace) {
  for (const v1::Code code : {v1::CODE_BAD_TOKEN, v1::CODE_TOKEN_EXPIRED}) {
    Guest guest(code == v1::CODE_BAD_TOKEN);
    guest.bet("a");
    guest.hello();
    guest.goodbye(code);
    EXPECT_EQ(guest.session.state(), ConnectionState::kClosed);
    EXPECT_EQ(guest.results.at("a").refusal().code(), code);
  }
}

TEST(Access, UsesATokenThatIsSetDuringTheHello) {
  for (const bool welcomed : {false, true}) {
    Guest guest;
    guest.hello();
    guest.session.set_token("second");
    if (welcomed) {
      guest.welcome();
      EXPECT_EQ(guest.only_sent().renew().token(), "second");
    } else {
      guest.goodbye(v1::CODE_TOKEN_EXPIRED);
      EXPECT_EQ(guest.hello().token(), "second");
    }
  }
}

TEST(Access, NeverSendsACommandInDoubtAsAnotherSubject) {
  Guest guest;
  guest.join();
  guest.bet("in doubt");
  guest.sent();
  guest.session.set_token("bob's");
  guest.refuse(guest.only_sent().id(), v1::CODE_BAD_TOKEN);
  guest.bet("new");
  EXPECT_EQ(guest.hello().token(), "bob's");
  guest.welcome(0, "bob");
  EXPECT_EQ(guest.only_sent().change().drops(0).tag(), "new");
  EXPECT_EQ(guest.outcome("in doubt"), Outcome::kUnknown);
}

TEST(Access, TriesAgainAfterACallbackThatThrows) {
  Guest guest(true);
  guest.fresh = "throw";
  EXPECT_THROW(guest.hello(), std::runtime_error);
  guest.fresh = "second";
  EXPECT_EQ(guest.hello().token(), "second");
}

TEST(Access, KeepsToTheRateAndBacksOffWhenItIsShared) {
  Guest guest;
  guest.limits.set_requests_per_second(10);
  guest.limits.set_request_burst(20);
  guest.join();
  for (int bet = 0; bet < 40; ++bet) guest.bet(std::to_string(bet));
  EXPECT_EQ(guest.sent().size(), 18U);
  guest.wait(1020ms);
  EXPECT_EQ(guest.sent().size(), 10U);
  guest.wait(1min);
  EXPECT_EQ(guest.sent().size(), 12U);

  guest.refuse(1, v1::CODE_RATE_LIMITED, true);
  for (int bet = 0; bet < 5; ++bet) guest.bet("u" + std::to_string(bet), "u");
  EXPECT_TRUE(guest.sent().empty());
  guest.wait(210ms);
  EXPECT_EQ(guest.sent().size(), 2U);
}

TEST(Access, PausesLongerEachTimeAWatchIsEnded) {
  Guest guest;
  guest.join();
  guest.session.watch("t");
  for (const Duration full : {50ms, 100ms, 200ms}) {
    guest.answer(guest.only_sent().id());
    guest.say("watch_ended { table: 't' reason { code: CODE_UNAVAILABLE retryable: true } }");
    EXPECT_TRUE(guest.sent().empty());
    const Duration pause = guest.skip();
    EXPECT_GE(pause, full / 2);
    EXPECT_LE(pause, full);
  }
}

}  // namespace
}  // namespace baize::client
