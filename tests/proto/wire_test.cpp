#include <google/protobuf/util/delimited_message_util.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"
#include "baize/wire/address.hpp"
#include "baize/wire/checksum.hpp"
#include "baize/wire/framing.hpp"
#include "baize/wire/text.hpp"

namespace baize::wire {
namespace {

using namespace std::string_view_literals;
using Status = Frame::Status;

TEST(Framing, IsProtobufsDelimitedFormAtEveryPrefixLength) {
  // The messages' lengths pass 127 and 16,383, where the prefix grows.
  for (const std::size_t note : {0, 125, 126, 16'380, 16'381}) {
    v1::Request request;
    request.set_note(std::string(note, 'n'));
    std::ostringstream expected;
    ASSERT_TRUE(google::protobuf::util::SerializeDelimitedToOstream(request, &expected));
    std::string bytes = "before";
    EXPECT_EQ(append_frame(bytes, request), request.ByteSizeLong());
    ASSERT_EQ(bytes, "before" + expected.str());

    bytes = expected.str() + "after";
    const Frame frame = peek_frame(bytes, request.ByteSizeLong());
    EXPECT_EQ(frame.status, Status::kComplete);
    EXPECT_EQ(frame.message, request.SerializeAsString());
    EXPECT_EQ(bytes.substr(frame.consumed), "after");
    for (std::size_t length = 0; length < frame.consumed; ++length) {
      ASSERT_EQ(peek_frame(std::string_view(bytes).substr(0, length), 20'000).status,
                Status::kIncomplete);
    }
  }
}

TEST(Framing, KnowsAFrameThatIsTooLargeByItsPrefix) {
  EXPECT_EQ(peek_frame("\x80\x01", 128).status, Status::kIncomplete);
  EXPECT_EQ(peek_frame("\x81\x01", 128).status, Status::kTooLarge);
  const Frame largest = peek_frame("\xFF\xFF\xFF\xFF\x7F", 128);
  EXPECT_EQ(largest.status, Status::kTooLarge);
  EXPECT_EQ(largest.length, (1ULL << 35U) - 1);
}

TEST(Framing, TakesAPrefixOfFiveBytesAtMost) {
  EXPECT_EQ(peek_frame("\x81\x80\x80\x80\x00x"sv, 128).message, "x");
  EXPECT_EQ(peek_frame("\x80\x80\x80\x80", 128).status, Status::kIncomplete);
  EXPECT_EQ(peek_frame("\x80\x80\x80\x80\x80", 128).status, Status::kMalformed);
}

TEST(Address, ReadsWhatItWrites) {
  EXPECT_EQ(parse_address(kDefaultAddress), (Address{"127.0.0.1", 7340}));
  EXPECT_EQ(parse_address("[::1]:65535"), (Address{"::1", 65535}));
  for (const char* text : {"localhost:0", "[::1]:7340", "[fe80::1%eth0]:1", "a-b.example:80"})
    EXPECT_EQ(to_string(parse_address(text).value()), text);
}

TEST(Address, RefusesAnythingElse) {
  for (const char* text : {"", "host", "7340", ":7340", "host:", "host:65536", "host:-1", "host:+1",
                           "host:1x", "host: 1", "::1:7340", "[::1]", "[]:1", "[::1:1", "a b:1",
                           "tcp://host:1", "host/x:1", "h\nst:1", "hôst:1"}) {
    EXPECT_FALSE(parse_address(text)) << text;
  }
}

TEST(Address, ListsHaveCommasAndNoEmptyPart) {
  EXPECT_EQ(split_addresses("a:1,[::1]:2,  b:3"),
            (std::vector<std::string>{"a:1", "[::1]:2", "b:3"}));
  for (const char* text : {"", ",", "a:1,", "a:1, ", ",a:1", "a:1,,b:2", "a,b:2", "a:1 b:2"})
    EXPECT_TRUE(split_addresses(text).empty()) << text;
}

TEST(Text, IsUtf8OnlyInItsStrictForm) {
  for (const std::string_view text : {""sv, "a\0b"sv, "zoë 庄 🎲"sv, "\xF4\x8F\xBF\xBF"sv})
    EXPECT_TRUE(is_utf8(text)) << text;
  // A stray byte, a cut letter, two overlong forms, a surrogate, and one past the last letter.
  for (const char* text : {"\x80", "\xFF", "a\xE5\xBA", "\xC0\x80", "\xE0\x80\xAF", "\xED\xA0\x80",
                           "\xF4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(text)) << printable(text);
  }
}

TEST(Text, PrintableEscapesAllThatCouldSteerATerminal) {
  EXPECT_EQ(printable("zoë 庄 🎲 <b>"), "zoë 庄 🎲 <b>");
  EXPECT_EQ(printable("a\n\r\t\\n"), R"(a\n\r\t\\n)");
  EXPECT_EQ(printable("\0\x1B[2J\x7F\xC2\x9B"sv), R"(\u0000\u001B[2J\u007F\u009B)");
  EXPECT_EQ(printable("\xE2\x80\xA8\xE2\x80\xAE\xE2\x80\xAC\xE2\x81\xA9"),
            R"(\u2028\u202E\u202C\u2069)");
  EXPECT_EQ(printable("\xFFz\xE5\xBAz\xE5"), R"(\xFFz\xE5\xBAz\xE5)");
}

// The values come from the recipe in watch.proto, followed in Python's unbounded integers.
TEST(Checksum, HasFixedValues) {
  EXPECT_EQ(chip_hash({}), 0xF0229BE3U);
  EXPECT_EQ(chip_hash({1, 2, 3, 4, 5, 6, 1, 7}), 0x01137CBFU);
  EXPECT_EQ(chip_hash({(1ULL << 53U) - 1, (1ULL << 40U) + 5, -1'000'000'000, -1, 100'000'000,
                       (1ULL << 32U) + 9, 2, 1024}),
            0xE5CFE575U);
}

}  // namespace
}  // namespace baize::wire
