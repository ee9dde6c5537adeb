#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "service/stream/history.hpp"

namespace baize::tests {
namespace {

using service::History;

struct Read {
  std::string bytes;
  History::Status status;
  std::uint64_t cursor;

  bool operator==(const Read&) const = default;
};

Read read_after(const History& history, std::uint64_t cursor) {
  std::string out;
  service::Slice large;
  const History::Status status = history.read(cursor, false, out, 1'000, large);
  return {out + std::string(large.bytes), status, cursor};
}

Limits small_history() {
  Limits limits;
  limits.history_bytes = 1'000;
  return limits;
}

// An empty frame makes a gap.
void append(History& history, const std::string& frame, std::uint32_t checksum) {
  using Form = codec::EncodedUpdate::Form;
  history.append(frame,
                 {frame.empty() ? Form::kGap : Form::kFrame, frame.size(), frame.size(), checksum});
}

TEST(History, KeepsTheUpdatesOnBothSidesOfOneThatIsTooLarge) {
  History history("t", 1, 10, 0, small_history());
  for (const char* update : {"a", "b", "", "c"}) append(history, update, 7);
  EXPECT_EQ(read_after(history, 10), (Read{"ab", History::Status::kBroken, 12}));
  EXPECT_EQ(read_after(history, 13), (Read{"c", History::Status::kCaughtUp, 14}));
  EXPECT_TRUE(history.can_resume(13, 7));
  EXPECT_FALSE(history.can_resume(13, 8));
  EXPECT_FALSE(history.is_recent(12));
  EXPECT_TRUE(history.is_recent(13));
}

TEST(History, BlamesAReaderOnlyForUpdatesThatItCouldHaveRead) {
  History history("t", 1, 0, 0, small_history());
  append(history, "", 0);
  for (int count = 0; count < 20; ++count) append(history, std::string(100, 'u'), 0);
  EXPECT_EQ(read_after(history, 0).status, History::Status::kBroken);
  EXPECT_EQ(read_after(history, 1).status, History::Status::kLapped);
  EXPECT_EQ(read_after(history, 20).status, History::Status::kCaughtUp);
}

}  // namespace
}  // namespace baize::tests
