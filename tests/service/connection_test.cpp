// One connection's life: hello, frames, pipelining, and the time limits.

#include <google/protobuf/stubs/logging.h>
#include <gtest/gtest.h>

#include <string>

#include "support/expectations.hpp"

namespace baize::tests {
namespace {

constexpr auto kSilent = TestClient::Start::kSilent;

// The goodbye must be all that comes, and the end of the connection.
v1::Refusal goodbye_of(TestClient& client) {
  const Messages messages = client.take();
  EXPECT_EQ(messages.size(), 1U) << outline(messages);
  EXPECT_TRUE(client.session().is_finished());
  EXPECT_FALSE(client.session().wants_input());
  return messages.at(0).goodbye();
}

// The frame of a request that a field from the future brings to this many bytes.
std::string padded(const std::string& text, std::size_t bytes) {
  v1::Request padded = request(text);
  std::string& padding =
      *padded.GetReflection()->MutableUnknownFields(&padded)->AddLengthDelimited(1000);
  padding.resize(bytes);
  while (padded.ByteSizeLong() > bytes) padding.pop_back();
  EXPECT_EQ(padded.ByteSizeLong(), bytes);
  return frame(padded);
}

TEST(Hello, IsAnsweredWithTheTimeAndTheLimits) {
  TestServer server;
  server.pass(5);
  TestClient client(server);
  EXPECT_EQ(client.welcome().version(), 1U);
  EXPECT_EQ(client.welcome().time(), SimulatedRuntime::kStart + 5);
  EXPECT_FALSE(client.welcome().server_version().empty());
  EXPECT_TRUE(
      is(client.welcome().limits(),
         "request_bytes: 2097152 frame_bytes: 2097152 chips_per_command: 10000"
         " chips_per_table: 1000000 crowd: 4096 zones_per_table: 1024"
         " points_per_shape: 1024 points_per_table: 16384 result_bytes: 1024 page_size: 10000"
         " watches: 256 requests_in_flight: 1024 silence_milliseconds: 60000"
         " key_milliseconds: 900000 text_bytes: 64 note_bytes: 1024 radius: 10000"));
  EXPECT_EQ(client.call("ping {}").pong().time(), SimulatedRuntime::kStart + 5);
}

TEST(Hello, MustComeFirstAndNameThisVersion) {
  Room room;
  TestClient rude(room.server, kSilent);
  rude.send("table: 't' delete_table {}");
  rude.send("hello { version: 1 }");
  EXPECT_TRUE(refused(goodbye_of(rude), v1::CODE_HELLO_REQUIRED));
  EXPECT_EQ(room.look().epoch(), room.epoch);

  for (const std::string version : {"0", "2"}) {
    TestClient client(room.server, kSilent);
    client.send("hello { version: " + version + " }");
    EXPECT_TRUE(refused(goodbye_of(client), v1::CODE_UNSUPPORTED_VERSION, "hello.version", 1));
  }
}

TEST(Envelope, IsRefusedByNameAndTheConnectionGoesOn) {
  TestServer server;
  TestClient client(server);
  const auto expect_invalid = [&client](const std::string& text, const std::string& field) {
    EXPECT_TRUE(refused(client.call(text), v1::CODE_INVALID_ARGUMENT, field)) << text;
  };
  EXPECT_TRUE(refused(client.call("table: 't'"), v1::CODE_UNKNOWN_REQUEST));
  for (const std::string name : {"", "a b", "a/b", "é", "a\\000"})
    expect_invalid("table: '" + name + "' create_table {}", "table");
  EXPECT_TRUE(refused(client.call("table: '" + std::string(65, 'x') + "' create_table {}"),
                      v1::CODE_INVALID_ARGUMENT, "table", 64));
  EXPECT_TRUE(
      accepted(client.call("table: 'AZaz09._-" + std::string(55, 'x') + "' create_table {}")));

  expect_invalid("table: 't' get_summary {} key { name: 'k' }", "key");
  expect_invalid("table: 't' watch {} conditions {}", "conditions");
  expect_invalid("ping {} note: 'n'", "note");
  expect_invalid("table: 't' create_table {} key { counter: 1 }", "key.name");
  expect_invalid("table: 't' create_table {} key { name: 'k' counter: 1 lowest_unanswered: 2 }",
                 "key.lowest_unanswered");
  const auto create_with_key = [&client](std::size_t letters, std::uint64_t counter) {
    return client.call("table: 't' create_table {} key { name: '" + std::string(letters, 'k') +
                       "' counter: " + std::to_string(counter) + " }");
  };
  EXPECT_TRUE(refused(create_with_key(65, 1), v1::CODE_LIMIT_EXCEEDED, "key.name", 64));
  EXPECT_TRUE(refused(create_with_key(1, kMaxValue + 1), v1::CODE_LIMIT_EXCEEDED, "key.counter",
                      static_cast<double>(kMaxValue)));
  EXPECT_TRUE(accepted(create_with_key(64, kMaxValue)));
}

TEST(Frames, HaveOneLimitBeforeHelloAndAnotherAfter) {
  TestServer server;
  TestClient stranger(server, kSilent);
  stranger.session().receive(padded("hello { version: 1 }", 4097).substr(0, 2));
  EXPECT_TRUE(refused(goodbye_of(stranger), v1::CODE_FRAME_TOO_LARGE, "", 4096));

  TestClient client(server, kSilent);
  client.session().receive(padded("hello { version: 1 }", 4096) + padded("ping {}", 2 * kMebibyte));
  EXPECT_EQ(outline(client.take()), "reply reply");
  client.session().receive(padded("ping {}", 2 * kMebibyte + 1).substr(0, 4));
  EXPECT_TRUE(refused(goodbye_of(client), v1::CODE_FRAME_TOO_LARGE, "", 2 * kMebibyte));
}

TEST(Frames, ABadOneEndsItsConnectionAloneAfterTheEarlierReplies) {
  const google::protobuf::LogSilencer silencer;
  Room room;
  const std::string change = frame(request("table: 't' change {}"));
  // An endless prefix, a field that is cut short, and a table name that is not UTF-8.
  for (const char* bad : {"\x80\x80\x80\x80\x80", "\x02\x12\x05", "\x03\x12\x01\xFF"}) {
    const std::uint64_t sequence = room.look().sequence();
    TestClient client(room.server);
    client.session().receive(change + bad + change);
    EXPECT_EQ(outline(client.take()), "reply goodbye:CODE_MALFORMED_FRAME");
    EXPECT_EQ(room.look().sequence(), sequence + 1);
  }
}

TEST(Frames, MayComeAByteAtATimeButNotStopHalfWay) {
  Room room;
  const std::string bytes = frame(request("table: 't' change {" + row_of_chips(9) + "}"));
  TestClient client(room.server);
  for (const char byte : bytes + bytes.substr(0, bytes.size() - 1))
    client.session().receive({&byte, 1});
  client.session().end_input();
  EXPECT_EQ(outline(client.take()), "reply goodbye:CODE_MALFORMED_FRAME");
  EXPECT_EQ(room.look().chips_size(), 9);
}

TEST(Closing, StillAnswersWhatWasAsked) {
  Room room;
  TestClient leaving(room.server);
  TestClient dismissed(room.server);
  room.server.runtime().hold_store(true);
  leaving.send("table: 't' change {}");
  leaving.session().end_input();
  dismissed.send("table: 't' change {}");
  v1::Refusal reason;
  reason.set_code(v1::CODE_SHUTTING_DOWN);
  dismissed.session().close(reason);
  dismissed.send("table: 't' change {}");
  EXPECT_EQ(outline(leaving.take()) + outline(dismissed.take()), "");

  room.server.runtime().hold_store(false);
  EXPECT_EQ(outline(leaving.take()), "reply");
  EXPECT_TRUE(leaving.session().is_finished());
  EXPECT_EQ(outline(dismissed.take()), "reply goodbye:CODE_SHUTTING_DOWN");
  EXPECT_EQ(room.look().sequence(), 3U);
}

TEST(Pipelining, StopsReadingAtTheLimitAndKeepsTheOrder) {
  Room room(limits_with([](Limits& limits) { limits.requests_in_flight = 4; }));
  TestClient client(room.server);
  const std::uint64_t first = client.send("table: 't' change {}");
  for (int sent = 1; sent < 50; ++sent) {
    EXPECT_EQ(client.session().wants_input(), sent < 4);
    client.send("table: 't' change {}");
  }
  EXPECT_EQ(room.look().sequence(), 5U);

  const Messages replies = client.take();
  ASSERT_EQ(replies.size(), 50U);
  for (std::uint64_t index = 0; index < replies.size(); ++index) {
    EXPECT_EQ(replies[index].reply().id(), first + index);
    EXPECT_EQ(replies[index].reply().sequence(), 2 + index);
  }
  EXPECT_TRUE(client.session().wants_input());
}

TEST(Pipelining, StopsSoonerForRequestsWhoseRepliesMayBeLarge) {
  Room room;
  std::size_t sent = 0;
  for (; room.dealer->session().wants_input(); ++sent)
    room.dealer->send("table: 't' list_chips {}");
  EXPECT_EQ(sent * room.server.limits().page_bytes(), 16 * kMebibyte);
  EXPECT_EQ(room.dealer->take().size(), sent);
}

// Lets time pass, and ticks the session only when it has asked for that.
class Clock {
 public:
  Clock(TestServer& server, TestClient& client) : server_(server), client_(client) {}

  std::string until(Milliseconds end) {
    for (; next_tick_ <= end; next_tick_ += client_.session().tick()) pass_to(next_tick_);
    pass_to(end);
    return outline(client_.take());
  }

 private:
  void pass_to(Milliseconds time) { server_.pass(time - server_.runtime().steady_time()); }

  TestServer& server_;
  TestClient& client_;
  Milliseconds next_tick_ = 0;
};

TEST(TimeLimit, OfHelloIsNotPutOffByPartOfAFrame) {
  TestServer server;
  TestClient client(server, kSilent);
  Clock clock(server, client);
  EXPECT_EQ(clock.until(9'999), "");
  client.session().receive("\x05");
  EXPECT_EQ(clock.until(10'000), "goodbye:CODE_TIMED_OUT");
  EXPECT_TRUE(refused(*client.session().goodbye(), v1::CODE_TIMED_OUT, "", 10'000));
}

TEST(TimeLimit, OfSilenceHasAPingHalfWay) {
  TestServer server;
  TestClient client(server);
  Clock clock(server, client);
  EXPECT_EQ(clock.until(29'999), "");
  EXPECT_EQ(clock.until(30'000), "ping");
  EXPECT_EQ(clock.until(59'999), "");
  client.call("ping {}");
  EXPECT_EQ(clock.until(89'998), "");
  EXPECT_EQ(clock.until(89'999), "ping");
  EXPECT_EQ(clock.until(119'998), "");
  EXPECT_EQ(clock.until(119'999), "goodbye:CODE_TIMED_OUT");
  EXPECT_TRUE(client.session().goodbye()->retryable());
}

TEST(TimeLimit, OfSilenceDoesNotRunWhileTheServerIsNotReading) {
  Room room(limits_with([](Limits& limits) { limits.requests_in_flight = 1; }));
  Clock clock(room.server, *room.dealer);
  room.server.runtime().hold_store(true);
  room.dealer->send("table: 't' change {}");
  EXPECT_EQ(clock.until(200'000), "");
  room.server.runtime().hold_store(false);
  EXPECT_EQ(clock.until(200'001), "reply");
  EXPECT_EQ(clock.until(229'000), "");
}

}  // namespace
}  // namespace baize::tests
