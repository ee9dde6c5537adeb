#include <gtest/gtest.h>

#include <cstddef>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "store/factory/open.hpp"
#include "store/records.hpp"
#include "store/scratch.hpp"
#include "store/sqlite/database.hpp"

namespace baize::store {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr const char* kFindItsRecords =
    "CREATE TEMP TABLE its AS SELECT id AS place, id % 4 AS n, checksum AS sum, bytes AS body "
    "FROM records WHERE id >> 28 = 2;";

// Each edit is SQL, in which `its` has the records of table b, and `n` their indexes.
class Edited : public testing::TestWithParam<const char*> {};

TEST_P(Edited, OnlyThatTableIsDamagedAndNothingIsDropped) {
  const Scratch scratch;
  const std::string file = scratch / "a.db";
  const Records records{"zero", "one", "two"};
  for (const char* table : {"a", "b", "c"}) append(*open_store(file), table, records);
  sqlite::Database(file).execute(std::string(kFindItsRecords) + GetParam());
  const auto count_rows = [&] {
    return sqlite::Database(file).value(
        "SELECT (SELECT count(*) FROM records WHERE id >> 28 = 2) || ' ' || "
        "(SELECT count(*) FROM heads WHERE name != 'd')");
  };
  const std::string rows = count_rows();

  for (int start = 0; start < 2; ++start) {
    const auto store = open_store(file);
    store->purge(1'000);
    EXPECT_THROW(read_all(*store, "b"), Damaged);
    EXPECT_EQ(read_all(*store, "a"), records);
    EXPECT_EQ(read_all(*store, "c"), records);
    EXPECT_EQ(names(store->list("", 3)), (Records{"a", "b", "c"}));
    append(*store, "d", {"new"});
  }
  EXPECT_EQ(count_rows(), rows);
}

TEST_P(Edited, DiscardingThatTableFreesItsNameAndSparesTheOthers) {
  const Scratch scratch;
  const std::string file = scratch / "a.db";
  const Records records{"zero", "one", "two"};
  for (const char* table : {"a", "b", "c"}) append(*open_store(file), table, records);
  sqlite::Database(file).execute(std::string(kFindItsRecords) + GetParam());

  const auto store = open_store(file);
  EXPECT_THROW(read_all(*store, "b"), Damaged);
  store->discard("b");
  append(*store, "b", {"anew"});
  EXPECT_EQ(read_all(*store, "a"), records);
  EXPECT_EQ(read_all(*store, "b"), Records{"anew"});
  EXPECT_EQ(read_all(*store, "c"), records);
}

const std::vector<const char*> kEdits{
    "UPDATE records SET bytes = x'6f6e66' WHERE id IN (SELECT place FROM its WHERE n = 1)",
    "UPDATE records SET bytes = substr(bytes, 1, 2) WHERE id = (SELECT max(place) FROM its)",
    "UPDATE records SET checksum = ~checksum WHERE id = (SELECT min(place) FROM its)",
    "DELETE FROM records WHERE id IN (SELECT place FROM its WHERE n = 0)",
    "DELETE FROM records WHERE id IN (SELECT place FROM its WHERE n = 1)",
    "DELETE FROM records WHERE id IN (SELECT place FROM its WHERE n = 2)",
    "DELETE FROM records WHERE id IN (SELECT place FROM its)",
    "REPLACE INTO records SELECT place + 1 - 2 * n, sum, body FROM its WHERE n < 2",
    "REPLACE INTO records SELECT id + (1 << 28), checksum, bytes FROM records WHERE id >> 28 = 1",
    "INSERT INTO records SELECT place + 1, sum, body FROM its WHERE n = 2",
    "UPDATE heads SET records = 2 WHERE name = 'b'",
    "UPDATE heads SET number = 1 WHERE name = 'b'",
    "UPDATE heads SET generation = 1 WHERE name = 'b'",
    "UPDATE heads SET written_at = 1 WHERE name = 'b'",
    "UPDATE heads SET listing = x'' WHERE name = 'b'",
    "UPDATE heads SET name = 'z' WHERE name = 'b'",
    "REPLACE INTO heads SELECT 'b', 2, 3, 0, 0, listing, checksum FROM heads WHERE name = 'a'",
    "DELETE FROM heads WHERE name = 'b'",
    "DELETE FROM names WHERE name = 'b'",
    "UPDATE names SET number = 9 WHERE name = 'b'"};
INSTANTIATE_TEST_SUITE_P(Damage, Edited, testing::ValuesIn(kEdits));

// Three tables that each fill many pages.
class Pages : public testing::Test {
 protected:
  Pages() {
    for (const char* table : {"a", "b", "c"}) append(*open_store(file_), table, records_of(table));
  }

  static Records records_of(const std::string& table) {
    Records records;
    for (int index = 0; index < 40; ++index)
      records.push_back(table + "#" + std::to_string(index) + std::string(900, '.'));
    return records;
  }

  void wreck_page_at(std::size_t offset) {
    std::string bytes = read_file(file_);
    bytes.replace(offset - offset % kPageBytes, kPageBytes, kPageBytes, '\x7f');
    write_file(file_, bytes);
  }

  Scratch scratch_;
  std::string file_ = scratch_ / "a.db";
};

TEST_F(Pages, ABrokenPageDamagesTheTableThatIsOnIt) {
  wreck_page_at(read_file(file_).find("b#20"));
  const auto store = open_store(file_);
  EXPECT_THROW(read_all(*store, "b"), Damaged);
  EXPECT_EQ(read_all(*store, "a"), records_of("a"));
  EXPECT_EQ(read_all(*store, "c"), records_of("c"));
}

TEST_F(Pages, ATableOnABrokenPageCanBeDiscarded) {
  wreck_page_at(read_file(file_).find("b#20"));
  const auto store = open_store(file_);
  EXPECT_THROW(read_all(*store, "b"), Damaged);
  store->discard("b");
  EXPECT_EQ(names(store->list("", 9)), (Records{"a", "c"}));
  append(*store, "b", {"anew"});
  EXPECT_EQ(read_all(*store, "b"), Records{"anew"});
}

TEST_F(Pages, ABrokenDocumentDoesNotKeepOthersFromBeingPurged) {
  const std::string padding(20'000, '.');
  const KeyRange keys{"k", "l"};
  {
    const auto store = open_store(file_);
    for (const auto& [table, time] : {std::pair("a", 1U), {"b", 2U}}) {
      const std::string bytes = padding + "middle of " + table + padding;
      const std::uint64_t first = store->take(table).records;
      store->commit(Writes{{table, first, {}, "listed", 0, {{{"k", bytes}}, {{keys, time}}}}});
    }
  }
  wreck_page_at(read_file(file_).find("middle of a"));
  const auto store = open_store(file_);
  EXPECT_THROW(store->read_documents("a", keys, 0), Damaged);
  EXPECT_THROW(store->purge_documents(9), Damaged);
  EXPECT_TRUE(store->purge_documents(9));
  EXPECT_TRUE(store->read_documents("b", keys, 0).empty());
  EXPECT_FALSE(store->purge_documents(9));
}

TEST_F(Pages, ABrokenPageThatAWriteFindsFailsNoOtherWrite) {
  const std::string sound = read_file(file_);
  wreck_page_at(read_file(file_).find("b#20"));
  const auto store = open_store(file_);
  const Writes writes{{"a", 40, {"more"}, "x", 0}, {"b", 0, {""}, "x", 0}, {"c", 40, {""}, "x", 0}};
  for (const Write& write : writes) store->take(write.table);
  EXPECT_EQ(store->commit(writes), std::vector<std::size_t>{1});
  EXPECT_THROW(store->take("b"), Damaged);
  EXPECT_EQ(read_all(*store, "a").size(), 41);
  EXPECT_EQ(read_all(*store, "c").size(), 41);

  // No copy of the bad page is kept, so the table is sound once the disk gives the right bytes.
  std::fstream(file_, std::ios::in | std::ios::out | std::ios::binary) << sound;
  EXPECT_EQ(read_all(*store, "b"), records_of("b"));
}

TEST_F(Pages, ABrokenPageOfHeadsHidesNoTable) {
  const std::string page =
      sqlite::Database(file_).value("SELECT rootpage FROM sqlite_schema WHERE name = 'heads'");
  wreck_page_at((std::stoul(page) - 1) * kPageBytes);
  const auto store = open_store(file_);
  EXPECT_EQ(names(store->list("", 9)), (Records{"a", "b", "c"}));
  EXPECT_THROW(store->take("a"), Damaged);
}

TEST_F(Pages, NoFlippedBitGivesWrongRecords) {
  const std::string sound = read_file(file_);
  std::mt19937 random(1);
  int noticed = 0;
  for (int round = 0; round < 300; ++round) {
    // A page's structure lies at its two ends.
    const std::size_t offset =
        (random() % (sound.size() / kPageBytes) * kPageBytes + sound.size() + random() % 80 - 60) %
        sound.size();
    std::string bytes = sound;
    bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << random() % 8));
    const Scratch copy;
    write_file(copy / "a.db", bytes);
    try {
      const auto store = open_store(copy / "a.db");
      for (const char* table : {"a", "b", "c"})
        EXPECT_TRUE(read_all(*store, table) == records_of(table)) << "at byte " << offset;
    } catch (const Failure&) {
      ++noticed;
    }
  }
  EXPECT_GT(noticed, 100);
  EXPECT_LT(noticed, 300) << "no copy was read to its end";
}

}  // namespace
}  // namespace baize::store
