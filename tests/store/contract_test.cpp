// What store.hpp promises, of every store. A new one joins at the end of this file.

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <ostream>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "store/cluster.hpp"
#include "store/database.hpp"
#include "store/factory/open.hpp"
#include "store/records.hpp"
#include "store/scratch.hpp"

namespace baize::store {
namespace {

struct Ground {
  Scratch scratch;
  std::optional<Database> database;
};

struct Kind {
  const char* name;
  // Where an empty store of this kind is, as --store takes it.
  std::string (*place)(Ground&);
  bool outlives_the_server;

  friend std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.name; }
};

class Contract : public testing::TestWithParam<Kind> {
 protected:
  void restart_if_it_can() {
    if (!GetParam().outlives_the_server) return;
    store_.reset();
    store_ = open();
  }

  std::unique_ptr<Store> open() const {
    std::unique_ptr<Store> store = open_store(place_, std::chrono::minutes(10));
    if (Cluster* cluster = store->cluster()) cluster->join({"node:1", ""});
    return store;
  }

  Ground ground_;
  std::string place_ = GetParam().place(ground_);
  std::unique_ptr<Store> store_ = open();
};

TEST_P(Contract, TakingANameStoresNothing) {
  const Head head = store_->take("t");
  EXPECT_EQ(head.records, 0);
  EXPECT_EQ(head.generation, 0);
  EXPECT_TRUE(store_->list("", 10).empty());
}

TEST_P(Contract, RecordsAreOpaqueAndKeepTheirOrder) {
  const Records records{"", std::string("\0\xff\0", 3), "123", std::string(5'000'000, 'x'), "'"};
  for (const std::string& record : records) append(*store_, "t", {record});
  restart_if_it_can();
  EXPECT_TRUE(read_all(*store_, "t") == records);
  EXPECT_EQ(store_->take("t").generation, 0);
}

TEST_P(Contract, AReadStopsOnceItHasEnough) {
  append(*store_, "t", {"aa", "bb", "cc", "dd"});
  append(*store_, "u", {"other"});
  EXPECT_EQ(store_->read("t", 0, 0), Records{"aa"});
  EXPECT_EQ(store_->read("t", 1, 2), Records{"bb"});
  EXPECT_EQ(store_->read("t", 1, 3), (Records{"bb", "cc"}));
  EXPECT_EQ(store_->read("t", 2, 100), (Records{"cc", "dd"}));
}

TEST_P(Contract, AWriteThatDoesNotFollowOnIsLeftOutAlone) {
  for (const char* table : {"behind", "right", "ahead"}) append(*store_, table, {"0", "1"});
  const Writes writes{
      {"behind", 1, {"x"}, "new", 0}, {"right", 2, {"2"}, "new", 0}, {"ahead", 3, {"x"}, "new", 0}};
  EXPECT_EQ(store_->commit(writes), (std::vector<std::size_t>{0, 2}));
  restart_if_it_can();
  EXPECT_EQ(read_all(*store_, "behind"), (Records{"0", "1"}));
  EXPECT_EQ(read_all(*store_, "right"), (Records{"0", "1", "2"}));
  EXPECT_EQ(read_all(*store_, "ahead"), (Records{"0", "1"}));
  EXPECT_EQ(store_->list("", 1).at(0).listing, "listed");
}

TEST_P(Contract, TheListIsPagedInByteOrderAndSkipsTheUnlisted) {
  for (const char* table : {"a", "_", "B", "10", "9", "09", "b", "-"}) append(*store_, table, {""});
  const std::string listing("\0\xfe", 2);
  store_->commit(Writes{{"B", 1, {""}, "", 0}, {"_", 1, {""}, "", 0}, {"b", 1, {""}, listing, 0}});
  restart_if_it_can();
  EXPECT_EQ(names(store_->list("", 3)), (Records{"-", "09", "10"}));
  EXPECT_EQ(names(store_->list("10", 2)), (Records{"9", "a"}));
  EXPECT_EQ(store_->list("a", 2).at(0).listing, listing);
  EXPECT_TRUE(store_->list("b", 2).empty());
  // A client chooses the bytes of a page.
  EXPECT_EQ(names(store_->list(std::string("a\0\xff", 3), 2)), Records{"b"});
  EXPECT_EQ(names(store_->list("9\xff", 3)), (Records{"a", "b"}));
}

TEST_P(Contract, PurgeForgetsOnlyTheUnlistedExpiredAndFree) {
  const Writes writes{{"listed", 0, {"r"}, "x", 5},
                      {"young", 0, {"r"}, "", 10},
                      {"taken", 0, {"r"}, "", 5},
                      {"gone", 0, {"r", "s"}, "", 9}};
  for (const Write& write : writes) store_->take(write.table);
  store_->commit(writes);
  for (const char* table : {"listed", "young", "gone"}) store_->release(table);
  EXPECT_EQ(store_->take("taken").purged_through, 0);
  store_->purge(10);
  restart_if_it_can();
  for (const char* table : {"listed", "gone", "never"})
    EXPECT_EQ(store_->take(table).purged_through, 9) << table;
  for (const char* table : {"listed", "young", "taken"})
    EXPECT_EQ(read_all(*store_, table), Records{"r"}) << table;
  append(*store_, "gone", {"anew"});
  EXPECT_EQ(read_all(*store_, "gone"), Records{"anew"});
}

TEST_P(Contract, DiscardForgetsOneNameForGood) {
  for (const char* table : {"gone", "kept"}) append(*store_, table, {"r", "s"});
  store_->discard("gone");
  restart_if_it_can();
  EXPECT_EQ(names(store_->list("", 9)), Records{"kept"});
  append(*store_, "gone", {"anew"});
  EXPECT_EQ(read_all(*store_, "gone"), Records{"anew"});
  EXPECT_EQ(read_all(*store_, "kept"), (Records{"r", "s"}));
}

TEST_P(Contract, GroupsOfAppendsAndReplacementsAgreeWithAModel) {
  std::mt19937 random(1);
  std::vector<Records> model(12);
  for (int round = 0; round < 120; ++round) {
    Writes writes;
    for (std::size_t number = 0; number < model.size(); ++number) {
      if (random() % 2 == 0) continue;
      const std::string table = std::to_string(number);
      Records& records = model[number];
      ASSERT_EQ(store_->take(table).records, records.size());
      if (random() % 8 == 0) records.clear();
      Write& write = writes.emplace_back(Write{table, records.size(), {}, "listed", 0});
      for (auto count = random() % 4; count > 0; --count)
        write.records.push_back(std::to_string(round) + std::string(random() % 6'000, 'x'));
      records.insert(records.end(), write.records.begin(), write.records.end());
    }
    ASSERT_TRUE(store_->commit(writes).empty());
    if (round % 40 == 39) restart_if_it_can();
  }
  for (std::size_t number = 0; number < model.size(); ++number)
    EXPECT_TRUE(read_all(*store_, std::to_string(number)) == model[number]) << number;
}

using Documents = std::vector<Document>;

// Takes the name, and writes nothing but documents under it.
void put(Store& store, const std::string& table, Documents added, std::vector<Expiry> expiries = {},
         const std::string& listing = "listed") {
  const Write write{
      table, store.take(table).records, {"x"}, listing, 0, {std::move(added), std::move(expiries)}};
  EXPECT_TRUE(store.commit({&write, 1}).empty());
}

const KeyRange kAllKeys{"", "\xFF\xFF"};

TEST_P(Contract, DocumentsAreReadByRangeInTheOrderOfTheirBytes) {
  const Documents all{{std::string("a\0", 2), "12"},
                      {"a\1", std::string("\0\xFF", 2)},
                      {"b", ""},
                      {"b\x80", std::string(3'000'000, 'x')},
                      {"c", "5"}};
  put(*store_, "t", {all[3], all[0], all[4]});
  put(*store_, "t", {all[2], all[1]});
  put(*store_, "u", {{"b", "other"}});
  restart_if_it_can();
  EXPECT_TRUE(store_->read_documents("t", kAllKeys, 1 << 30) == all);
  EXPECT_TRUE(store_->read_documents("t", {"a\1", "b\x80"}, 1 << 30) ==
              (Documents{all[1], all[2]}));
  EXPECT_TRUE(store_->read_documents("t", kAllKeys, 0) == Documents{all[0]});
  EXPECT_TRUE(store_->read_documents("t", kAllKeys, 3) == (Documents{all[0], all[1]}));
  EXPECT_TRUE(store_->read_documents("v", kAllKeys, 0).empty());
}

TEST_P(Contract, AWriteThatIsLeftOutAddsNoDocuments) {
  append(*store_, "t", {"a"});
  const Write write{"t", 5, {"x"}, "listed", 0, {{{"k", "v"}}, {}}};
  EXPECT_EQ(store_->commit({&write, 1}).size(), 1U);
  EXPECT_TRUE(store_->read_documents("t", kAllKeys, 0).empty());
}

TEST_P(Contract, ExpiredDocumentsArePurgedAndKeepTheirNameUntilThen) {
  Documents many;
  std::vector<Expiry> expiries{{{"b", "c"}, 100}, {{"c", "d"}, 200}};
  for (int index = 0; index < 300; ++index) {
    many.push_back({"b" + std::to_string(index), std::string(10'000, 'x')});
    expiries.push_back({{"e" + std::to_string(index), "f"}, 50});
  }
  many.push_back({"c", "later"});
  put(*store_, "gone", many, expiries, "");
  put(*store_, "other", {{"b1", "stays"}});
  store_->release("gone");
  restart_if_it_can();
  const auto purge = [this](std::uint64_t time) {
    int steps = 1;
    while (store_->purge_documents(time)) ++steps;
    store_->purge(time);
    return steps;
  };

  EXPECT_EQ(purge(49), 1);
  EXPECT_GT(purge(199), 1);
  EXPECT_TRUE(store_->read_documents("gone", kAllKeys, 1 << 30) == (Documents{{"c", "later"}}));
  EXPECT_EQ(store_->take("gone").records, 1U);
  store_->release("gone");
  purge(200);
  EXPECT_TRUE(store_->read_documents("gone", kAllKeys, 0).empty());
  EXPECT_EQ(store_->take("gone").records, 0U);
  EXPECT_EQ(store_->read_documents("other", kAllKeys, 0).size(), 1U);
}

TEST_P(Contract, DiscardingANameTakesItsDocumentsAndExpiries) {
  put(*store_, "t", {{"a", "old"}}, {{{"a", "b"}, 100}});
  store_->discard("t");
  EXPECT_TRUE(store_->read_documents("t", kAllKeys, 0).empty());
  put(*store_, "t", {{"a", "new"}});
  EXPECT_FALSE(store_->purge_documents(100));
}

TEST_P(Contract, DocumentsAreReadBesideCommits) {
  constexpr std::size_t kCount = 50;
  std::jthread reader([this] {
    // Each read sees some whole number of the commits.
    for (std::size_t found = 0; found != 2 * kCount;) {
      found = store_->read_documents("t", kAllKeys, 1 << 30).size();
      ASSERT_EQ(found % 2, 0U);
    }
  });
  for (std::size_t index = 0; index < kCount; ++index)
    put(*store_, "t", {{"a" + std::to_string(index), "1"}, {"b" + std::to_string(index), "2"}});
}

INSTANTIATE_TEST_SUITE_P(
    Stores, Contract,
    testing::Values(Kind{"memory", [](Ground&) { return std::string("memory"); }, false},
                    Kind{"sqlite", [](Ground& ground) { return ground.scratch / "a.db"; }, true},
                    Kind{"postgresql",
                         [](Ground& ground) { return ground.database.emplace().url(); }, true}));

}  // namespace
}  // namespace baize::store
