// What accepted commands do, and what queries then say.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/expectations.hpp"

namespace baize::tests {
namespace {

using Words = std::vector<std::string>;

// The update that a command makes, without the fields that every update has.
v1::Update news_of(Room& room, const std::string& command) {
  room.call("watch {}");
  room.dealer->take();
  EXPECT_TRUE(accepted(room.call(command)));
  v1::Update update = room.dealer->take().at(0).update();
  update.clear_table();
  update.clear_sequence();
  update.clear_time();
  update.clear_counts();
  update.clear_checksum();
  return update;
}

std::string ids(const v1::ChipPage& page) {
  std::string text;
  for (const v1::Chip& chip : page.chips())
    text += (text.empty() ? "" : " ") + std::to_string(chip.id());
  return text;
}

// A square from (x, 0) with sides of 10.
std::string square(const std::string& name, int x, const std::string& more = {}) {
  return " zones { name: '" + name + "' shape { rect { x: " + std::to_string(x) +
         " width: 10 height: 10 } } " + more + " } ";
}

TEST(Lengths, AreRoundedOnceAndExactFromThere) {
  Room room;
  room.change(
      "drops { at { x: 0.03125 y: -0.03125 } radius: 0.00005 }"
      "drops { at { x: 100000.00004 y: -0.00004 } radius: 1.23456 }");
  EXPECT_TRUE(is(room.look().chips(0), "id: 1 z: 1 x: 0.0313 y: -0.0313 radius: 0.0001 state: 1"));
  EXPECT_TRUE(is(room.look().chips(1), "id: 2 z: 2 x: 100000 radius: 1.2346 state: 1"));

  // In doubles, 0.1 + 0.7 is less than 0.8.
  room.change("remove { all: true }" + chip(0, 0, 0.1));
  EXPECT_EQ(ids(room.call("hit { probe { circle { x: 0.8 radius: 0.7 } } }").chips()), "3");
  EXPECT_EQ(ids(room.call("hit { probe { circle { x: 0.8001 radius: 0.7 } } }").chips()), "");
}

TEST(Update, CarriesTheTimeTheNoteTheCountsAndTheChecksum) {
  Room room;
  room.call("set_zones { zones { name: 'a' shape { circle { x: -1.5 y: 0.25 } } } }");
  room.call("watch {}");
  room.server.pass(25);
  room.call("note: '\\000\\377' change {" + chip(-1.5, 0.25, 1, "value: 1") +
            chip(-1.5, 0.25, 1, "value: 5") + chip(-1, 0, 1, "value: 7") + "}");
  const v1::Update update = room.dealer->take().back().update();
  EXPECT_EQ(update.table(), "t");
  EXPECT_EQ(update.sequence(), 3U);
  EXPECT_EQ(update.time(), SimulatedRuntime::kStart + 25);
  EXPECT_EQ(update.note(), std::string("\0\xFF", 2));
  EXPECT_TRUE(is(update.counts(), "exposed: 1 partial: 1 covered: 1 value: 13"));
  // From the recipe in watch.proto, followed in Python.
  EXPECT_EQ(update.checksum(), 0x0325B4A9U);
}

TEST(Update, SendsAChipThatIsDroppedAndBuriedAtOnce) {
  Room room;
  EXPECT_TRUE(
      is(news_of(room, "change {" + chip(0, 0, 1, "owner: 'ann' tag: 'x'") + chip(0, 0, 2) + "}"),
         "dropped { id: 1 z: 1 radius: 1 owner: 'ann' tag: 'x' state: STATE_COVERED }"
         "dropped { id: 2 z: 2 radius: 2 state: STATE_EXPOSED } covered { id: 1 by: 2 }"));
}

TEST(Update, SaysNothingOfAChipThatIsUncoveredAndBuriedAgain) {
  Room room;
  room.change(chip(0, 0, 1) + chip(0, 0, 1));
  EXPECT_TRUE(is(news_of(room, "change { remove { ids: 2 }" + chip(0, 0, 2) + "}"),
                 "removed: 2 dropped { id: 3 z: 3 radius: 2 state: STATE_EXPOSED }"));
  EXPECT_TRUE(is(news_of(room, "change { moves { id: 3 to { x: 1 } } }"),
                 "moved { id: 3 z: 4 x: 1 radius: 2 state: STATE_EXPOSED }"));
  EXPECT_TRUE(is(news_of(room, "change { moves { id: 3 to { x: 2 } } }"),
                 "uncovered { id: 1 z: 1 radius: 1 state: STATE_PARTIAL }"
                 "moved { id: 3 z: 5 x: 2 radius: 2 state: STATE_EXPOSED }"));
  EXPECT_TRUE(is(news_of(room, "change { remove { ids: 3 } }"), "removed: 3 exposed: 1"));
}

TEST(Update, NamesAMovedChipAsTheOneThatBuries) {
  Room room;
  room.change(chip(0, 0, 2) + chip(9, 0, 1));
  EXPECT_TRUE(
      is(news_of(room, "change { moves { id: 1 to { x: 9 } } }"),
         "moved { id: 1 z: 3 x: 9 radius: 2 state: STATE_EXPOSED } covered { id: 2 by: 1 }"));
  EXPECT_TRUE(is(news_of(room, "change { remove { ids: [2, 1] } }"), "cleared: true"));
  EXPECT_TRUE(is(news_of(room, "change {} note: '17'"), "note: '17'"));
}

TEST(Zones, AChipCountsForTheBestOneThatAcceptsIt) {
  Room room;
  room.call("set_zones {" + square("é", 0) + square("a", 0) + square("Z", 0) +
            square("inner", 5, "priority: 1 accepts: CONTACT_INSIDE") +
            square("outer", 10, "priority: -1 accepts: CONTACT_TOUCH") + "}");
  const auto counts_for = [&room](double x) {
    room.change("remove { all: true }" + chip(x, 5, 1));
    return room.call("get_totals {}").totals().totals(0).zone();
  };
  EXPECT_EQ(counts_for(-0.0001), "");
  EXPECT_EQ(counts_for(0), "Z");
  EXPECT_EQ(counts_for(5.9999), "Z");
  EXPECT_EQ(counts_for(6), "inner");
  EXPECT_EQ(counts_for(14), "inner");
  EXPECT_EQ(counts_for(14.0001), "outer");
  EXPECT_EQ(counts_for(21), "outer");
  EXPECT_EQ(counts_for(21.0001), "");
}

TEST(Zones, AnEditReassignsTheChipsThatItConcernsCoveredOrNot) {
  Room room;
  room.call("set_zones {" + square("a", 0) + square("far", 50) + "}");
  room.change(chip(9, 5, 1, "value: 3") + chip(9, 5, 1, "value: 4") + chip(55, 5, 1));
  const std::string contacts = "contacts { zone: 1 contact: 3 } contacts { zone: 3 contact: 2 } }";
  EXPECT_TRUE(is(news_of(room, "set_zones {" + square("b", 9, "number: 77 priority: 1") + "}"),
                 square("b", 9, "number: 3 priority: 1 accepts: 2").replace(1, 5, "zones_set") +
                     "reassigned { id: 1 zone: 3 " + contacts + "reassigned { id: 2 zone: 3 " +
                     contacts + "totals { zone: 1 } totals { zone: 3 count: 2 value: 7 }"));
  EXPECT_TRUE(is(news_of(room, "remove_zones { names: ['a', 'b'] }"),
                 "zones_removed: [1, 3] reassigned { id: 1 } reassigned { id: 2 }"));

  // The number is free again, and brings no old total with it.
  room.call("set_zones {" + square("c", 100) + "}");
  EXPECT_EQ(room.look().summary().zones(0).name(), "c");
  EXPECT_TRUE(is(room.look().summary().totals(0), "zone: 1"));
}

// Chips 1 to 3 count for "a", 4 for "b" and 5 for none. Chip 1 is covered and 2 is partial.
void place_bets(Room& room) {
  room.call("set_zones {" + square("b", 20) + square("a", 0) + "}");
  room.change(chip(5, 5, 1, "value: 1 owner: 'bob' tag: 'x'") +
              chip(5, 5, 1, "value: 2 owner: 'ann'") + chip(6, 5, 1, "value: 4 owner: 'bob'") +
              chip(25, 5, 1, "value: 8 owner: 'ann' tag: 'x'") + chip(10.5, 5, 1, "value: 16"));
}

TEST(Filter, MatchesEveryFieldThatIsSet) {
  Room room;
  place_bets(room);
  const auto list = [&room](const std::string& query) {
    return ids(room.call("list_chips { " + query + " }").chips());
  };
  EXPECT_EQ(list(""), "1 2 3 4 5");
  EXPECT_EQ(list("filter { zone: 'a' }"), "1 2 3");
  EXPECT_EQ(list("filter { zone: '' }"), "5");
  EXPECT_EQ(list("filter { owner: '' }"), "5");
  EXPECT_EQ(list("filter { owner: 'x' }"), "");
  EXPECT_EQ(list("filter { owner: 'nobody' }"), "");
  EXPECT_EQ(list("filter { tag: 'x' }"), "1 4");
  EXPECT_EQ(list("filter { zone: 'a' owner: 'bob' tag: '' }"), "3");
  EXPECT_EQ(list("states: [STATE_COVERED, STATE_PARTIAL]"), "1 2");
  EXPECT_EQ(list("states: STATE_EXPOSED filter { owner: 'ann' }"), "4");
}

TEST(Removal, TotalsWhatWentByZoneAndOwner) {
  Room room;
  place_bets(room);
  EXPECT_TRUE(is(room.change("remove { matching { owner: 'nobody' } }").change(), ""));
  EXPECT_TRUE(is(room.change("remove { matching { zone: 'a' } }").change(),
                 "removed_count: 3 removed_value: 7"
                 " removed { zone: 'a' owner: 'ann' count: 1 value: 2 }"
                 " removed { zone: 'a' owner: 'bob' count: 2 value: 5 }"));
  EXPECT_TRUE(is(room.change("remove { all: true }" + chip(0, 0, 1)).change(),
                 "first_id: 6 removed_count: 2 removed_value: 24 removed { count: 1 value: 16 }"
                 " removed { zone: 'b' owner: 'ann' count: 1 value: 8 }"));
}

TEST(Removal, KeepsItsSumsWhenItsRowsAreCutShort) {
  Room room;
  const auto remove_owners = [&room](int owners) {
    std::string drops;
    for (int index = 1; index < owners; ++index)
      drops += chip(3 * index, 0, 1, "value: 2 owner: '" + std::to_string(index) + "'");
    room.change(drops);
    room.change(chip(0, 0, 1, "value: 2"));
    return room.change("remove { all: true }").change();
  };
  EXPECT_FALSE(remove_owners(10'000).removed_truncated());
  const v1::ChangeResult result = remove_owners(10'001);
  EXPECT_TRUE(result.removed_truncated());
  EXPECT_EQ(result.removed_size(), 10'000);
  EXPECT_EQ(result.removed_value(), 20'002U);
}

TEST(Hit, ListsTopmostFirstWithTheZonesThatTheChipsTouch) {
  Room room;
  place_bets(room);
  EXPECT_EQ(ids(room.call("hit { probe { circle { x: 5 y: 5 } } }").chips()), "3 2 1");
  const v1::ChipPage page = room.call("hit { probe { rect { x: 7 y: 5 width: 2.5 } } }").chips();
  EXPECT_EQ(ids(page), "5 3");
  ASSERT_EQ(page.zones_size(), 1);
  EXPECT_EQ(page.zones(0).name(), "a");
}

// Follows next_page to the end, and gives each page in words.
Words pages(Room& room, const std::string& text) {
  v1::Request query = request("table: 't' " + text);
  Words found;
  std::string next;
  do {
    const v1::Reply reply = room.dealer->call(query);
    std::string& words = found.emplace_back(ids(reply.chips()));
    for (const v1::OwnerTotal& row : reply.totals().totals())
      words += row.zone() + "/" + row.owner() + ";";
    for (const v1::TableEntry& entry : reply.tables().tables()) words += entry.name() + ";";
    next = reply.chips().next_page() + reply.totals().next_page() + reply.tables().next_page();
    if (query.has_list_chips()) query.mutable_list_chips()->set_page(next);
    if (query.has_hit()) query.mutable_hit()->set_page(next);
    if (query.has_get_totals()) query.mutable_get_totals()->set_page(next);
    if (query.has_list_tables()) query.mutable_list_tables()->set_page(next);
  } while (!next.empty() && found.size() < 1'000);
  return found;
}

TEST(Pages, OfEveryListHoldWhatWasAskedWithinTheLimit) {
  Room room(limits_with([](Limits& limits) { limits.page_size = 3; }));
  place_bets(room);
  for (const std::string name : {"a", "B", "_", "gone"})
    room.dealer->call("table: '" + name + "' create_table {}");
  room.dealer->call("table: 'gone' delete_table {}");

  EXPECT_EQ(pages(room, "list_chips {}"), (Words{"1 2 3", "4 5"}));
  EXPECT_EQ(pages(room, "list_chips { page_size: 4 }"), (Words{"1 2 3", "4 5"}));
  EXPECT_EQ(pages(room, "list_chips { page_size: 1 filter { tag: 'x' } }"), (Words{"1", "4"}));
  EXPECT_EQ(pages(room, "hit { page_size: 2 probe { circle { radius: 99 } } }"),
            (Words{"5 4", "3 2", "1"}));
  EXPECT_EQ(pages(room, "get_totals {}"), (Words{"/;a/ann;a/bob;", "b/ann;"}));
  EXPECT_EQ(pages(room, "get_totals { page_size: 2 }"), (Words{"/;a/ann;", "a/bob;b/ann;"}));
  EXPECT_EQ(pages(room, "list_tables {}"), (Words{"B;_;a;", "t;"}));
  EXPECT_EQ(pages(room, "list_tables { page_size: 2 }"), (Words{"B;_;", "a;t;"}));
  EXPECT_TRUE(is(room.call("list_tables { page: 'a' }").tables(),
                 "tables { name: 't' sequence: 3"
                 " counts { exposed: 3 partial: 1 covered: 1 value: 31 } round { number: 1 } }"));
}

TEST(Pages, GoOnAfterTheirFirstChipIsRemovedAndTheTableCompacted) {
  Room room;
  room.change(row_of_chips(200, "tag: 'old'") + chip(0, 9, 1) + chip(0, 19, 1));
  const std::string page = room.call("list_chips { page_size: 199 }").chips().next_page();
  room.change("remove { matching { tag: 'old' } }");
  EXPECT_EQ(ids(room.call("list_chips { page: '" + page + "' }").chips()), "201 202");
}

// The test client throws at a frame above the limit.
TEST(Pages, AndResultsFitTheSmallestFrameThatTheZonesAllow) {
  Room room(limits_with([](Limits& limits) {
    limits.frame_bytes = 4 * kKibibyte;
    limits.zones_per_table = 10;
  }));
  const auto name = [](int index) { return std::to_string(100 + index) + std::string(61, 'x'); };
  for (int index = 0; index < 10; ++index)
    room.call("set_zones {" + square(name(index), -1, "priority: -2000000000") + "}");
  for (int index = 0; index < 60; ++index) {
    room.change(
        chip(1, 1, 1, "value: 99999999999999 owner: '" + name(index) + "' tag: '" + name(0) + "'"));
    room.dealer->call("table: '" + name(index) + "' create_table {}");
  }
  for (const char* query :
       {"list_chips {}", "hit { probe { circle { x: 1 } } }", "get_totals {}", "list_tables {}"}) {
    EXPECT_GT(pages(room, query).size(), 5U) << query;
  }
  EXPECT_EQ(room.look().chips_size(), 60);
  EXPECT_TRUE(room.change("remove { all: true }").change().removed_truncated());
}

}  // namespace
}  // namespace baize::tests
