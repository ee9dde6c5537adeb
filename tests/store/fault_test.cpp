// The SQLite store on a disk that fails at each of its operations in turn.

#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "store/factory/open.hpp"
#include "store/faulty_disk.hpp"
#include "store/records.hpp"
#include "store/scratch.hpp"

namespace baize::store {
namespace {

const Records kOld{"old", std::string(9'000, 'o')};
// Committing these takes several writes, though the store joins many pages in each.
const Records kNew{"new", std::string(300'000, 'n')};

// Tables a and b, which hold the old records.
struct Rig {
  Rig() {
    for (const char* table : {"a", "b"}) append(*store, table, kOld);
  }

  bool try_to_replace_both() const {
    try {
      return store->commit(Writes{{"a", 0, kNew, "x", 0}, {"b", 0, kNew, "x", 0}}).empty();
    } catch (const Failure&) {
      return false;
    }
  }

  Records contents() const {
    Records records = read_all(*store, "a");
    EXPECT_TRUE(read_all(*store, "b") == records) << "half a commit shows";
    return records;
  }

  void halt() {
    disk.fail(Fault::kHalt);
    store.reset();
    disk.mend();
  }

  void restart_after_a_kill() {
    halt();
    store = open_store(file);
  }

  void restart_after_a_power_cut(double chance, std::size_t seed) {
    halt();
    disk.lose_power(chance, seed);
    store = open_store(file);
  }

  Scratch scratch;
  std::string file = scratch / "a.db";
  FaultyDisk disk;
  std::unique_ptr<Store> store = open_store(file);
};

class Failing : public testing::TestWithParam<Fault> {
 protected:
  // Runs `check` after a commit that failed at its first operation, then its second, and so on.
  template <typename Check>
  static void after_each_failure(const Check& check) {
    for (std::size_t delay = 0;; ++delay) {
      SCOPED_TRACE(delay);
      Rig rig;
      rig.disk.fail(GetParam(), delay);
      if (rig.try_to_replace_both()) {
        EXPECT_GT(delay, 4);
        rig.restart_after_a_power_cut(0, 0);
        EXPECT_TRUE(rig.contents() == kNew);
        return;
      }
      check(rig, delay);
    }
  }
};

TEST_P(Failing, NoTakeAnswersUntilTheDiskWorks) {
  after_each_failure([](Rig& rig, std::size_t) {
    rig.disk.fail(GetParam());
    EXPECT_THROW(rig.store->take("a"), Failure);
    rig.disk.mend();
    EXPECT_TRUE(rig.contents() == kOld);
    EXPECT_TRUE(rig.try_to_replace_both());
    rig.restart_after_a_power_cut(0, 0);
    EXPECT_TRUE(rig.contents() == kNew);
  });
}

TEST_P(Failing, ACommitThatATakeDidNotFindNeverAppears) {
  after_each_failure([](Rig& rig, std::size_t seed) {
    rig.disk.mend();
    EXPECT_TRUE(rig.contents() == kOld);
    rig.restart_after_a_kill();
    EXPECT_TRUE(rig.contents() == kOld);
    rig.restart_after_a_power_cut(0.5, seed);
    EXPECT_TRUE(rig.contents() == kOld);
  });
}

TEST_P(Failing, WhatARestartFindsOutlastsAPowerCut) {
  int came_back = 0;
  after_each_failure([&](Rig& rig, std::size_t) {
    rig.restart_after_a_kill();
    const Records found = rig.contents();
    if (found == kNew) ++came_back;
    rig.restart_after_a_power_cut(0, 0);
    EXPECT_TRUE(rig.contents() == found);
  });
  // A commit that was written whole is in the log, synced or not.
  EXPECT_EQ(came_back > 0, GetParam() != Fault::kWrite && GetParam() != Fault::kFull);
}

TEST_P(Failing, AFirstStartThatFailsLeavesAFileThatTheNextCanUse) {
  for (std::size_t delay = 0;; ++delay) {
    SCOPED_TRACE(delay);
    const Scratch scratch;
    FaultyDisk disk;
    disk.fail(GetParam(), delay);
    try {
      open_store(scratch / "a.db");
    } catch (const Failure&) {
      EXPECT_GT(disk.failures(), 0);
    }
    if (disk.failures() == 0) {
      EXPECT_GT(delay, 0) << "no start met the fault";
      return;
    }
    disk.mend();
    append(*open_store(scratch / "a.db"), "t", kNew);
  }
}

TEST_P(Failing, AMigrationThatFailsOrIsCutOffLosesNothing) {
  const auto copy_fixture = [](const Scratch& scratch) {
    write_file(scratch / "a.db", read_file(BAIZE_TESTS_DIRECTORY "/fixtures/format-1.sqlite"));
    return scratch / "a.db";
  };
  const Scratch undisturbed;
  const Records expected = read_all(*open_store(copy_fixture(undisturbed)), "main");
  ASSERT_EQ(expected.size(), 4);
  for (std::size_t delay = 0;; ++delay) {
    SCOPED_TRACE(delay);
    const Scratch scratch;
    const std::string file = copy_fixture(scratch);
    FaultyDisk disk;
    disk.fail(GetParam(), delay);
    try {
      open_store(file);
    } catch (const Failure&) {
      EXPECT_GT(disk.failures(), 0);
    }
    if (disk.failures() == 0) {
      EXPECT_GT(delay, 0) << "no migration met the fault";
      return;
    }
    disk.lose_power(0.5, delay);
    EXPECT_TRUE(read_all(*open_store(file), "main") == expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Disk, Failing,
                         testing::Values(Fault::kWrite, Fault::kFull, Fault::kSync,
                                         Fault::kForgetfulSync, Fault::kHalt));

TEST(FullDisk, ACommitLargerThanTheCacheLeavesNoPart) {
  Rig rig;
  rig.disk.fail(Fault::kFull, 10);
  const Records large(64, std::string(256 << 10, 'x'));
  EXPECT_THROW(rig.store->commit(Writes{{"a", 0, large, "x", 0}, {"b", 0, kNew, "x", 0}}), Failure);
  rig.disk.mend();
  EXPECT_TRUE(rig.contents() == kOld);
}

TEST(FullDisk, ABackupThatFailsLeavesNoFile) {
  Rig rig;
  const Scratch elsewhere;
  rig.disk.fail(Fault::kFull, 3);
  EXPECT_THROW(back_up(rig.file, elsewhere / "copy.db"), Failure);
  EXPECT_TRUE(std::filesystem::is_empty(elsewhere.folder()));
}

}  // namespace
}  // namespace baize::store
