#include <map>
#include <vector>

#include "access/casino.hpp"

namespace baize::tests {
namespace {

struct Rule {
  v1::Role least;
  bool is_about_a_table;
  // A request that a dealer's connection would have accepted.
  std::string text;
};

const std::map<std::string, Rule> kRules{
    {"change", {v1::ROLE_PLAYER, true, "table: 't' change {" + chip(0, 0, 1) + "}"}},
    {"create_table", {v1::ROLE_DEALER, true, "table: 't2' create_table {}"}},
    {"delete_table", {v1::ROLE_DEALER, true, "table: 't' delete_table {}"}},
    {"set_zones", {v1::ROLE_DEALER, true, "table: 't' set_zones {}"}},
    {"remove_zones", {v1::ROLE_DEALER, true, "table: 't' remove_zones { names: 'a' }"}},
    {"open_round", {v1::ROLE_DEALER, true, "table: 't' open_round {}"}},
    {"seal", {v1::ROLE_DEALER, true, "table: 't' seal {}"}},
    {"replace_settings", {v1::ROLE_DEALER, true, "table: 't' replace_settings { settings {} }"}},
    {"grant_allowances",
     {v1::ROLE_DEALER, true, "table: 't' conditions { round: 1 } grant_allowances {}"}},
    {"get_allowance", {v1::ROLE_WATCHER, true, "table: 't' get_allowance { owner: 'ann' }"}},
    {"announce",
     {v1::ROLE_DEALER, true, "table: 't' conditions { round: 1 } announce { voided: true }"}},
    {"list_rounds", {v1::ROLE_WATCHER, true, "table: 't' list_rounds {}"}},
    {"list_bets", {v1::ROLE_PLAYER, true, "table: 't' list_bets {}"}},
    {"get_summary", {v1::ROLE_WATCHER, true, "table: 't' get_summary {}"}},
    {"list_chips", {v1::ROLE_WATCHER, true, "table: 't' list_chips {}"}},
    {"hit", {v1::ROLE_WATCHER, true, "table: 't' hit { probe { circle {} } }"}},
    {"get_totals", {v1::ROLE_WATCHER, true, "table: 't' get_totals {}"}},
    {"watch", {v1::ROLE_WATCHER, true, "table: 't' watch {}"}},
    {"unwatch", {v1::ROLE_WATCHER, true, "table: 't' unwatch {}"}},
    {"list_tables", {v1::ROLE_WATCHER, false, "list_tables {}"}},
    {"hello", {v1::ROLE_WATCHER, false, "hello { version: 1 }"}},
    {"ping", {v1::ROLE_WATCHER, false, "ping {}"}},
    {"renew", {v1::ROLE_WATCHER, false, "renew {}"}},
};

void check_rule(const std::string& body, const Rule& rule, v1::Role role, const std::string& name,
                bool is_covered) {
  SCOPED_TRACE(name + " sends " + body + (is_covered ? "" : " beyond the token's tables"));
  Casino casino({}, "allowances: true record_days: 1");
  const std::string token = token_for(name, "ann", is_covered ? R"(["t*"])" : R"(["u*"])");
  Guest guest(casino.server, token);
  ASSERT_EQ(guest.terms.role(), role);
  v1::Request asked = request(rule.text);
  ASSERT_EQ(v1::Request::descriptor()->FindFieldByNumber(asked.body_case())->name(), body);
  if (asked.has_renew()) asked.mutable_renew()->set_token(token);

  const std::string before = casino.dealer.call("list_tables {}").tables().DebugString();
  const v1::Reply reply = guest.call(asked);
  if (role >= rule.least && (is_covered || !rule.is_about_a_table)) {
    // A second hello gets past the access rules, and no further.
    EXPECT_TRUE(asked.has_hello() ? refused(reply, v1::CODE_INVALID_ARGUMENT, "hello")
                                  : accepted(reply));
    return;
  }
  EXPECT_TRUE(refused(reply, v1::CODE_FORBIDDEN, role < rule.least ? body : "table"));
  EXPECT_EQ(reply.epoch() + reply.sequence() + reply.round(), 0U);
  EXPECT_EQ(outline(guest.take()), "");
  EXPECT_EQ(casino.dealer.call("list_tables {}").tables().DebugString(), before);
}

TEST(Roles, EachMeetsEveryRequest) {
  const auto& bodies = *v1::Request::descriptor()->FindOneofByName("body");
  ASSERT_EQ(v1::Role_MAX, v1::ROLE_DEALER) << "try the new role here";
  for (int index = 0; index < bodies.field_count(); ++index) {
    const std::string& body = bodies.field(index)->name();
    ASSERT_TRUE(kRules.contains(body)) << "add a rule for " << body;
    for (const bool is_covered : {true, false}) {
      check_rule(body, kRules.at(body), v1::ROLE_WATCHER, "watcher", is_covered);
      check_rule(body, kRules.at(body), v1::ROLE_PLAYER, "player", is_covered);
      check_rule(body, kRules.at(body), v1::ROLE_DEALER, "dealer", is_covered);
    }
  }
}

TEST(Roles, OnlyADealerSendsANote) {
  Casino casino;
  Guest ann(casino.server, token_for("player", "ann"));
  const std::string noted = "table: 't' note: '17 wins' change {" + chip(0, 0, 1) + "}";
  EXPECT_TRUE(refused(ann.call(noted), v1::CODE_FORBIDDEN, "note"));
  EXPECT_EQ(casino.dealer.call(noted).change().first_id(), 1U);
}

// The names, with "|" between pages.
std::string listing(Guest& guest, std::uint32_t page_size) {
  v1::Request query;
  query.mutable_list_tables()->set_page_size(page_size);
  for (std::string names;; names += "|") {
    const v1::TablePage page = guest.call(query).tables();
    for (const v1::TableEntry& entry : page.tables()) names += " " + entry.name();
    if (page.next_page().empty()) return names;
    EXPECT_TRUE(names.ends_with(" " + page.next_page())) << "it gives away " << page.next_page();
    query.mutable_list_tables()->set_page(page.next_page());
  }
}

TEST(Patterns, DecideWhatIsReadAndWhatIsListed) {
  Casino casino;
  const std::vector<std::string> names{"-",   "VIP-1", "a.b",    "axb", "t",
                                       "vip", "vip-1", "vip-22", "z"};
  for (const std::string& name : names) casino.dealer.call("table: '" + name + "' create_table {}");
  for (const auto& [tables, expected] : std::map<std::string, std::string>{
           {R"(["*"])", " - VIP-1 a.b axb t vip vip-1 vip-22 z"},
           {R"("vip")", " vip"},
           {R"(["vip-*"])", " vip-1 vip-22"},
           {R"(["vip-?"])", " vip-1"},
           {R"(["*-1"])", " VIP-1 vip-1"},
           {R"(["z", "a.b", "-", "vip*", "vip-1"])", " - a.b vip vip-1 vip-22 z"},
           {R"(["[t-u]", "a[!.]b"])", " axb t"},
           {R"(["", "ip", "[", "\\", "t\u0000x", "*\u0000x", "é*"])", ""},
           {"[]", ""}}) {
    SCOPED_TRACE(tables);
    Guest guest(casino.server, token_for("watcher", "ann", tables));
    std::string readable;
    for (const std::string& name : names) {
      if (accepted(guest.call("table: '" + name + "' get_summary {}"))) readable += " " + name;
    }
    EXPECT_EQ(readable, expected);
    EXPECT_EQ(listing(guest, 0), expected);
    std::string paged = listing(guest, 1);
    std::erase(paged, '|');
    EXPECT_EQ(paged, expected);
    EXPECT_TRUE(tables == R"(["*"])" ||
                refused(guest.call("table: 'missing' watch {}"), v1::CODE_FORBIDDEN, "table"));
  }
}

TEST(Patterns, AListingCrossesThousandsOfHiddenTablesAndHoldsUpNoCommit) {
  Casino casino;
  for (int number = 1000; number < 6000; ++number)
    casino.dealer.call("table: 'h" + std::to_string(number) + "' create_table {}");
  Guest ann(casino.server, token_for("watcher", "ann", R"(["*1000", "*3500", "*5999"])"));
  EXPECT_EQ(listing(ann, 2), " h1000 h3500| h5999");
  EXPECT_EQ(listing(ann, 3), " h1000 h3500 h5999");

  // The commit queues behind the listing's first read, and is in time for its last.
  Guest bob(casino.server, token_for("watcher", "bob", R"(["?"])"));
  casino.server.runtime().hold_store(true);
  bob.send("list_tables {}");
  casino.dealer.send("table: 't' seal {}");
  casino.server.settle();
  casino.server.runtime().hold_store(false);
  EXPECT_TRUE(bob.take().at(0).reply().tables().tables().at(0).round().sealed());
}

TEST(Players, OwnWhatTheyDropAndTouchNothingElse) {
  Casino casino;
  Guest ann(casino.server, token_for("player", "ann"));
  Guest bob(casino.server, token_for("player", "bob"));
  ASSERT_TRUE(accepted(ann.change(chip(0, 0, 1) + "drops { zone: 'a' radius: 1 owner: 'ann' }")));
  ASSERT_TRUE(accepted(casino.dealer.change(chip(5, 0, 1, "owner: 'bob'") + chip(9, 0, 1))));
  for (const auto& [text, field] : std::map<std::string, std::string>{
           {chip(0, 0, 1, "owner: 'ann'"), "change.drops[0].owner"},
           {"moves { id: 1 to {} }", "change.moves[0].id"},
           {"moves { id: 4 to {} }", "change.moves[0].id"},
           {"remove { ids: 3 ids: 2 }", "change.remove.ids[1]"},
           {"remove { matching { owner: 'ann' } }", "change.remove.matching.owner"},
           {"remove { matching { owner: '' } }", "change.remove.matching.owner"},
           {"remove { all: true }", "change.remove.all"},
           {"remove { all: true }" + chip(0, 0, 1), "change.remove.all"},
           {"", "change"}}) {
    EXPECT_TRUE(refused(bob.change(text), v1::CODE_NOT_ALLOWED, field));
  }
  EXPECT_EQ(casino.sequence(), 3U);

  EXPECT_TRUE(accepted(bob.change("moves { id: 3 to { x: 6 } }")));
  EXPECT_EQ(bob.change("remove { matching { zone: 'a' } }").change().removed_count(), 1U);
  EXPECT_TRUE(is(casino.dealer.call("table: 't' get_totals {}").totals(),
                 "totals { zone: 'a' count: 1 } totals { zone: 'a' owner: 'ann' count: 2 }"));
  casino.dealer.call("table: 't' seal {}");
  EXPECT_TRUE(refused(ann.change("remove { ids: 1 }"), v1::CODE_SEALED));
}

TEST(Keys, BelongToTheirSubjectOnAnyConnection) {
  Casino casino(limits_with([](Limits& limits) { limits.keys = 1; }));
  Guest ann(casino.server, token_for("player", "ann"));
  Guest ann_again(casino.server, token_for("player", "ann"));
  Guest bob(casino.server, token_for("player", "bob"));
  Guest ann_elsewhere(casino.server, token_for("player", "ann", R"(["u"])"));
  const std::string bet = "table: 't' change {" + chip(0, 0, 1) + "} key { name: ";
  EXPECT_EQ(ann.call(bet + "'k' }").change().first_id(), 1U);
  EXPECT_TRUE(refused(ann.call(bet + "'l' }"), v1::CODE_TOO_MANY_KEYS, "key", 1));
  EXPECT_EQ(bob.call(bet + "'k' }").change().first_id(), 2U);
  EXPECT_EQ(casino.dealer.call(bet + "'k' }").change().first_id(), 3U);
  const v1::Reply repeated = ann_again.call(bet + "'k' }");
  EXPECT_TRUE(repeated.repeated_key());
  EXPECT_EQ(repeated.change().first_id(), 1U);
  EXPECT_TRUE(refused(ann_elsewhere.call(bet + "'k' }"), v1::CODE_FORBIDDEN, "table"));
}

}  // namespace
}  // namespace baize::tests
