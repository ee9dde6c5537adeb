#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "coverage/each_seed.hpp"
#include "support/expectations.hpp"
#include "support/random_requests.hpp"

namespace baize::tests {
namespace {

// A connection that follows "t" from its creation, or from a cursor.
class Follower {
 public:
  Follower(Room& room, const std::string& fields) : client_(room.server) {
    client_.send("table: 't' watch { " + fields + " }");
    read();
  }

  Messages read() {
    Messages messages = client_.take();
    for (const v1::ServerMessage& message : messages) {
      if (message.has_snapshot()) mirror_.apply(message.snapshot());
      if (message.has_update()) mirror_.apply(updates.emplace_back(message.update()));
      if (!message.has_pack()) continue;
      client::PackReader pack(message.pack());
      EXPECT_FALSE(pack.is_malformed());
      while (pack.has_next()) mirror_.apply(pack, updates.emplace_back());
    }
    EXPECT_EQ(mirror_.mismatches(), 0U);
    return messages;
  }

  std::vector<v1::Update> updates;

 private:
  TestClient client_;
  client::Mirror mirror_;
};

void expect_same_updates(Follower& packed, Follower& plain) {
  packed.read();
  plain.read();
  ASSERT_EQ(packed.updates.size(), plain.updates.size());
  for (std::size_t index = 0; index < plain.updates.size(); ++index)
    ASSERT_EQ(packed.updates[index].DebugString(), plain.updates[index].DebugString());
}

TEST(Pack, HoldsARunOfDropsInShortColumns) {
  Room room;
  room.call(
      "set_zones { zones { name: 'z' shape { rect { x: -9 y: -9 width: 18 height: 18 } } } }");
  Follower watcher(room, "packs: true");
  room.change(chip(0, 0, 1, "value: 5 owner: 'ann'"));
  room.server.pass(7);
  room.call(change(chip(-1, 0, 1, "value: 5 owner: 'bob'")) + "note: 'hi'");
  room.change(chip(0, 0, 1, "value: 5 owner: 'ann'"));

  Messages messages = watcher.read();
  ASSERT_EQ(outline(messages), "pack:3-5");
  v1::Pack& pack = *messages[0].mutable_pack();
  EXPECT_EQ(pack.checksum(), room.look().summary().checksum());
  pack.clear_checksum();
  EXPECT_TRUE(is(pack, R"(
    table: 't' sequence: 3 first_id: 1 first_z: 1 times: [1700000000000, 7, 0] drop_counts: 1
    partial_counts: [0, 1] covered_counts: [0, 0, 1] note_sizes: [0, 2, 0] notes: 'hi'
    xs: [0, -10000, 0] ys: [0, 0, 0] radii: 10000 values: 5 owners: [1, 2, 1] texts: ['ann', 'bob']
    states: STATE_EXPOSED zones: 1 contact_counts: 1 contact_zones: [1, 1, 1]
    contacts: CONTACT_INSIDE partial: [1, 1] covered: 2 totals { zone: 1 count: 3 value: 15 }
    counts { exposed: 1 partial: 1 covered: 1 value: 15 })"));
}

TEST(Pack, OtherUpdatesGoAsTheyAreAndAPlainWatchGetsNoPack) {
  Room room;
  Follower packed(room, "packs: true");
  Follower plain(room, "");
  for (const std::string& text : {chip(0, 0, 1), chip(1, 0, 1), std::string("remove { ids: 1 }"),
                                  chip(2, 0, 1) + "moves { id: 2 to {} }", chip(3, 0, 1)}) {
    ASSERT_TRUE(accepted(room.change(text)));
  }
  EXPECT_EQ(outline(packed.read()), "pack:2-3 update:4 update:5 pack:6-6");
  EXPECT_EQ(outline(plain.read()), "update:2 update:3 update:4 update:5 update:6");
}

TEST(Pack, AWatchStillGetsPacksAfterASnapshotThatItDidNotAskFor) {
  Room room;
  Follower watcher(room, "packs: true");
  room.call("replace_settings { settings {} }");
  EXPECT_EQ(outline(watcher.read()), "snapshot:2 caught_up:2");
  room.change(chip(0, 0, 1));
  EXPECT_EQ(outline(watcher.read()), "pack:3-3");
}

TEST(Pack, ADropOfThousandsIsSharedInEitherForm) {
  Room room;
  Follower packed(room, "packs: true");
  Follower plain(room, "");
  ASSERT_TRUE(accepted(room.change(row_of_chips(5'000, "value: 25 owner: 'ann'"))));
  room.change(chip(0, 0, 1));
  const Messages packs = packed.read();
  ASSERT_EQ(outline(packs), "pack:2-2 pack:3-3");
  EXPECT_LT(5 * packs[0].ByteSizeLong(), plain.read().at(0).ByteSizeLong());
  expect_same_updates(packed, plain);
}

TEST(Pack, ResumesFromEveryCursor) {
  Room room(limits_with([](Limits& limits) { limits.frame_bytes = 4 * kKibibyte; }));
  constexpr std::uint64_t kLast = 40;
  for (std::uint64_t count = 1; count < kLast; ++count) room.change(chip(0.1 * count, 0, 1));
  for (std::uint64_t cursor = 1; cursor < kLast; ++cursor) {
    TestClient client(room.server);
    client.send("table: 't' watch { packs: true after { epoch: " + std::to_string(room.epoch) +
                " sequence: " + std::to_string(cursor) + " } }");
    std::uint64_t next = cursor + 1;
    for (const v1::ServerMessage& message : client.take()) {
      if (!message.has_pack()) continue;
      EXPECT_EQ(message.pack().sequence(), next);
      EXPECT_EQ(message.pack().first_id(), next - 1);
      next += message.pack().times().size();
    }
    EXPECT_EQ(next, kLast + 1);
  }
}

// The test client throws if a frame is above the limit.
TEST(Pack, HoldsTheLargestNumbersAndTextsWithinASmallFrame) {
  Room room(limits_with([](Limits& limits) { limits.frame_bytes = 4 * kKibibyte; }));
  Follower packed(room, "packs: true");
  Follower plain(room, "");
  for (int count = 0; count < 100; ++count) {
    const std::string texts = "owner: '" + std::string(61, 'o') + std::to_string(count) +
                              "' tag: '" + std::to_string(count) + "'";
    const double far = count % 2 == 0 ? 100'000 : -100'000;
    ASSERT_TRUE(accepted(
        room.call(change(chip(far, -far, 10'000, "value: 90071992547409 " + texts)) + "note: '" +
                  std::string(static_cast<std::size_t>(10 * count), 'n') + "'")));
    room.server.runtime().skip_wall_time(1'000'000'000);
  }
  expect_same_updates(packed, plain);
  EXPECT_EQ(plain.updates.size(), 100U);
}

TEST(Pack, GivesTheSameUpdatesAsAPlainWatchOnACrowdedFelt) {
  std::ptrdiff_t packs = 0;
  for_each_seed(40, [&packs](Random& random) {
    Room room;
    for (const char* corner : {"x: 0 y: 0", "x: 3 y: 0", "x: 0 y: 3", "x: 2 y: 2"}) {
      room.call(std::string("set_zones { zones { name: '") + corner + "' shape { rect { " + corner +
                " width: 3 height: 3 } } } }");
    }
    Follower packed(room, "packs: true");
    Follower plain(room, "");
    for (int step = 0; step < 60; ++step) {
      std::string text = random.one_in(10) ? "remove { matching { owner: 'bob' } }" : "";
      for (std::size_t left = 1 + random.below(6); left != 0; --left) {
        const auto draw = [&random](std::size_t end) {
          return static_cast<double>(random.below(end));
        };
        const double x = draw(7);
        const double y = draw(7);
        text += chip(x, y, 0.5 + draw(3),
                     "value: " + std::to_string(random.below(3)) + " owner: '" +
                         kOwners.at(random.below(kOwners.size())) + "'");
      }
      ASSERT_TRUE(accepted(room.change(text)));
      if (random.one_in(5))
        packs += std::ranges::count_if(packed.read(), &v1::ServerMessage::has_pack);
      if (random.one_in(5)) plain.read();
    }
    expect_same_updates(packed, plain);
  });
  EXPECT_GT(packs, 0);
}

}  // namespace
}  // namespace baize::tests
