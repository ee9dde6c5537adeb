// Keys, their times, and what a refusal settles about them.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>

#include "records/recorder.hpp"
#include "support/expectations.hpp"

namespace baize::tests {
namespace {

std::string bet(const std::string& key, int value = 5) {
  return "key { " + key + " } change {" + chip(0, 0, 1, "value: " + std::to_string(value)) + "}";
}

std::string counted(int counter, int lowest_unanswered) {
  return bet("name: 'client' counter: " + std::to_string(counter) +
             " lowest_unanswered: " + std::to_string(lowest_unanswered));
}

TEST(Key, GetsTheFirstReplyThroughRestartsAndDeletion) {
  for (const std::size_t slack : {std::size_t{0}, kMebibyte}) {
    Room room(limits_with([slack](Limits& limits) { limits.journal_slack_bytes = slack; }));
    room.change(chip(0, 0, 1, "owner: 'ann' value: 3"));
    const std::string sweep = "key { name: 'k' } change { remove { all: true } }";
    v1::Reply first = room.call(sweep);
    EXPECT_FALSE(first.repeated_key());
    first.set_repeated_key(true);
    const auto expect_repeat = [&] {
      const v1::SnapshotPart before = room.look();
      const v1::Reply again = room.call(sweep);
      first.set_id(again.id());
      EXPECT_TRUE(same(again, first)) << again.ShortDebugString();
      EXPECT_TRUE(same(room.look(), before));
    };
    room.change(row_of_chips(100));
    expect_repeat();
    room.restart();
    expect_repeat();
    room.call("delete_table {}");
    room.server.pass(room.server.limits().key_milliseconds);
    room.restart();
    expect_repeat();
    room.call("create_table {}");
    expect_repeat();
  }
}

TEST(Key, BelongsToOneAcceptedCommandOnOneTable) {
  Room room;
  EXPECT_FALSE(accepted(room.call("key { name: 'k' } change { remove { ids: 1 } }")));
  EXPECT_TRUE(accepted(room.call(bet("name: 'k'"))));
  EXPECT_TRUE(refused(room.call(bet("name: 'k'", 6)), v1::CODE_KEY_REUSED, "key"));
  EXPECT_TRUE(refused(room.call(bet("name: 'k'") + " note: 'n'"), v1::CODE_KEY_REUSED, "key"));
  EXPECT_TRUE(TestClient(room.server).call("table: 't' " + bet("name: 'k'")).repeated_key());
  EXPECT_TRUE(accepted(room.dealer->call("table: 'u' key { name: 'k' } create_table {}")));
  EXPECT_EQ(room.look().chips_size(), 1);
}

TEST(Key, ExpiresAfterItsLifeWhichARepeatDoesNotLengthen) {
  Room room;
  room.call(bet("name: 'k'"));
  room.server.pass(room.server.limits().key_milliseconds);
  EXPECT_TRUE(room.call(bet("name: 'k'")).repeated_key());
  room.server.pass(1);
  EXPECT_EQ(room.call(bet("name: 'k'", 6)).change().first_id(), 2U);
  room.restart();
  EXPECT_TRUE(room.call(bet("name: 'k'", 6)).repeated_key());
}

TEST(Key, OfADeletedTableLeavesTheStoreInTheEnd) {
  Room room;
  room.call("key { name: 'k' } delete_table {}");
  room.server.pass(2 * room.server.limits().key_milliseconds);
  EXPECT_EQ(room.server.store().take("t").records, 0U);
}

TEST(Key, AFullCapRefusesNewOnesUntilSomeExpire) {
  Room room(limits_with([](Limits& limits) { limits.keys = 2; }));
  EXPECT_TRUE(accepted(room.call(bet("name: 'a'"))));
  EXPECT_TRUE(accepted(room.call(bet("name: 'b'"))));
  const v1::Reply full = room.call(bet("name: 'c'"));
  EXPECT_TRUE(refused(full, v1::CODE_TOO_MANY_KEYS, "key", 2));
  EXPECT_TRUE(full.refusal().retryable());
  EXPECT_TRUE(room.call(bet("name: 'a'")).repeated_key());
  EXPECT_TRUE(accepted(room.change("")));
  room.server.pass(room.server.limits().key_milliseconds + 1);
  EXPECT_TRUE(accepted(room.call(bet("name: 'c'"))));
}

TEST(Key, OfBetsCannotKeepARoundFromEnding) {
  Room room(limits_with([](Limits& limits) { limits.keys = 2; }));
  room.call(bet("name: 'a'"));
  room.call(bet("name: 'b'"));
  EXPECT_TRUE(accepted(room.call("seal {} key { name: 'c' }")));
  EXPECT_TRUE(accepted(room.call("change { remove { all: true } } key { name: 'd' counter: 1 }")));
  EXPECT_TRUE(
      refused(room.call("open_round {} key { name: 'e' }"), v1::CODE_TOO_MANY_KEYS, "key", 4));
}

TEST(Key, WithACounterDoesNotPileUp) {
  Room room(limits_with([](Limits& limits) { limits.keys = 2; }));
  for (int counter = 1; counter <= 50; ++counter)
    ASSERT_TRUE(accepted(room.call(counted(counter, counter - 1))));
  room.restart();
  EXPECT_TRUE(room.call(counted(49, 49)).repeated_key());
  EXPECT_TRUE(refused(room.call(counted(48, 48)), v1::CODE_KEY_FORGOTTEN, "key.counter", 49));
  EXPECT_TRUE(refused(room.call(counted(51, 49)), v1::CODE_TOO_MANY_KEYS, "key", 2));
  EXPECT_EQ(room.look().chips_size(), 50);
}

// Its server rewrites a journal as often as it can, so that forgotten keys leave the store too.
class TimedKey : public testing::Test, protected Room {
 protected:
  static constexpr Milliseconds kLife = 10'000;

  static Limits with_key_life(Milliseconds life) {
    return limits_with([life](Limits& limits) {
      limits.key_milliseconds = life;
      limits.journal_slack_bytes = 0;
    });
  }

  TimedKey() : Room(with_key_life(kLife)) {}

  Milliseconds now() { return server.runtime().wall_time(); }
  static std::string timed(const std::string& name, Milliseconds first_sent) {
    return "name: '" + name + "' first_sent: " + std::to_string(first_sent);
  }
  void set_clock_back(Milliseconds duration) { server.runtime().skip_wall_time(0 - duration); }
  void rewrite_journal() {
    bool is_rewritten = false;
    server.store().on_durable = [&](const store::Write& write) { is_rewritten = write.first == 0; };
    while (!is_rewritten) change("");
    server.store().on_durable = [](const store::Write&) {};
  }
  v1::Code code_of(const std::string& text) { return call(text).refusal().code(); }
  v1::Settles settled_by(const std::string& text) {
    const v1::Reply reply = call(text);
    EXPECT_TRUE(reply.has_refusal()) << text;
    return reply.refusal().settles();
  }
};

TEST_F(TimedKey, IsAFeatureThatTheWelcomeLists) {
  EXPECT_EQ(std::ranges::count(dealer->welcome().features(), v1::FEATURE_TIMED_KEYS), 1);
}

TEST_F(TimedKey, GetsItsReplyWhileItLivesAndIsThenRefused) {
  const std::string first = bet(timed("k", now()));
  EXPECT_TRUE(accepted(call(first)));
  server.pass(kLife);
  EXPECT_TRUE(call(first).repeated_key());
  server.pass(1);
  const v1::Reply late = call(first);
  EXPECT_TRUE(refused(late, v1::CODE_KEY_TOO_OLD, "key.first_sent", now() - kLife));
  EXPECT_FALSE(late.refusal().retryable());
  EXPECT_EQ(late.refusal().settles(), v1::SETTLES_NOTHING);
  EXPECT_EQ(look().chips_size(), 1);
}

TEST_F(TimedKey, InTheFutureIsRefusedUnlessItIsKnown) {
  const std::string early = bet(timed("k", now() + 1));
  const v1::Reply reply = call(early);
  EXPECT_TRUE(refused(reply, v1::CODE_KEY_IN_FUTURE, "key.first_sent", now()));
  EXPECT_TRUE(reply.refusal().retryable());
  server.pass(1);
  EXPECT_TRUE(accepted(call(early)));
  set_clock_back(5'000);
  EXPECT_TRUE(call(early).repeated_key());
}

TEST_F(TimedKey, IsNotTakenForNewWhenTheKeyTimeIsRaised) {
  const std::string first = bet(timed("k", now()));
  call(first);
  server.pass(kLife + 1);
  rewrite_journal();
  restart(with_key_life(100 * kLife));
  EXPECT_EQ(code_of(first), v1::CODE_KEY_TOO_OLD);
  EXPECT_TRUE(accepted(call(bet(timed("other", now() - kLife)))));
}

TEST_F(TimedKey, IsNotTakenForNewWhenItsDeletedTableHasBeenPurged) {
  call("delete_table {}");
  const std::string create = "key { " + timed("k", now()) + " } create_table {}";
  call(create);
  call("delete_table {}");
  restart();
  // The name stays until the record of its last round has been purged.
  server.pass(2 * records::kGraceTime + 2 * kLife);
  ASSERT_EQ(server.store().take("t").records, 0U);
  restart(with_key_life(100 * kLife));
  EXPECT_EQ(code_of(create), v1::CODE_KEY_TOO_OLD);
  EXPECT_TRUE(accepted(call("key { " + timed("new", now()) + " } create_table {}")));
}

TEST_F(TimedKey, IsNotTakenForNewWhenTheClockGoesBack) {
  const std::string first = bet(timed("client", now()) + " counter: 1");
  call(first);
  // This key lets the server forget the first, though it has an earlier time.
  set_clock_back(3'000);
  call(bet(timed("client", now()) + " counter: 2 lowest_unanswered: 2"));
  rewrite_journal();
  restart();
  server.pass(kLife + 1'000);
  rewrite_journal();
  restart();
  EXPECT_EQ(code_of(first), v1::CODE_KEY_TOO_OLD);
}

TEST_F(TimedKey, LetsARefusalSayWhatItSettles) {
  call("open_round {}");
  call("seal {}");
  const std::string key = "key { " + timed("k", now()) + " }";
  for (const auto& [conditions, settled] : {std::pair("open: true", v1::SETTLES_SO_FAR),
                                            {"round: 3", v1::SETTLES_SO_FAR},
                                            {"round: 2 open: true", v1::SETTLES_FOR_GOOD},
                                            {"round: 1", v1::SETTLES_FOR_GOOD},
                                            {"epoch: 1", v1::SETTLES_FOR_GOOD}}) {
    EXPECT_EQ(settled_by(key + " change {} conditions { " + conditions + " }"), settled)
        << conditions;
  }
  EXPECT_EQ(settled_by(key + tests::change("remove { ids: 9 }")), v1::SETTLES_SO_FAR);
  EXPECT_EQ(dealer->call("table: '?' seal {} " + key).refusal().settles(), v1::SETTLES_FOR_GOOD);

  call(bet(timed("client", now()) + " counter: 1"));
  EXPECT_EQ(settled_by(bet(timed("client", now()) + " counter: 1 lowest_unanswered: 2")),
            v1::SETTLES_NOTHING);
  call(bet(timed("client", now()) + " counter: 2 lowest_unanswered: 2"));
  EXPECT_EQ(settled_by(bet(timed("client", now()) + " counter: 1")), v1::SETTLES_NOTHING);
}

TEST_F(TimedKey, TheOpeningOfARecentRoundStandsInForAMissingTime) {
  const auto late_for = [](const std::string& conditions) {
    return bet("name: 'k'") + " conditions { open: true " + conditions + " }";
  };
  server.pass(kLife / 2);
  call("open_round {}");
  call("seal {}");
  rewrite_journal();
  restart();
  EXPECT_EQ(settled_by(late_for("")), v1::SETTLES_NOTHING);
  EXPECT_EQ(settled_by(late_for("round: 3")), v1::SETTLES_NOTHING);
  EXPECT_EQ(settled_by(late_for("round: 2 epoch: 1")), v1::SETTLES_NOTHING);
  EXPECT_EQ(settled_by(late_for("round: 1")), v1::SETTLES_FOR_GOOD);
  server.pass(kLife);
  EXPECT_EQ(settled_by(late_for("round: 1")), v1::SETTLES_NOTHING);
  EXPECT_EQ(settled_by(late_for("round: 2")), v1::SETTLES_FOR_GOOD);
  server.pass(1);
  EXPECT_EQ(settled_by(late_for("round: 2")), v1::SETTLES_NOTHING);
}

TEST_F(TimedKey, AKeyFromBeforeItsRoundsOpeningIsNotOverlooked) {
  const std::string in_round = bet("name: 'k'") + " conditions { open: true round: 1 }";
  set_clock_back(3'000);
  EXPECT_TRUE(accepted(call(in_round)));
  call("seal {}");
  server.pass(kLife + 1);
  EXPECT_EQ(settled_by(in_round), v1::SETTLES_NOTHING);
}

}  // namespace
}  // namespace baize::tests
