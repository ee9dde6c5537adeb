#pragma once

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace baize::codec {

// Appends one small, flat message to protobuf's bytes, field by field. That saves filling a
// generated message and encoding it. Like protobuf, it leaves out a 0 or an
// empty text.
class FieldWriter {
 public:
  // The message is the field `number` of the message that `out` holds.
  FieldWriter(int number, std::string& out) : out_(out) {
    append(tag(number, kLengthDelimited));
    start_ = out_.size();
  }

  // These are for a uint64 or a bool, for a sint64, and for a string.
  void write(int number, std::uint64_t value) {
    if (value == 0) return;
    append(tag(number, kVarint));
    append(value);
  }
  void write_signed(int number, std::int64_t value) {
    const auto doubled = static_cast<std::uint64_t>(value) << 1U;
    write(number, value < 0 ? ~doubled : doubled);
  }
  void write_text(int number, std::string_view text) {
    if (text.empty()) return;
    append(tag(number, kLengthDelimited));
    append(text.size());
    out_ += text;
  }

  // Puts the message's length in front of it.
  void finish() {
    Varint bytes;
    out_.insert(start_, encode(out_.size() - start_, bytes));
  }

 private:
  using Varint = std::array<std::uint8_t, 10>;
  // These are two of protobuf's wire types.
  static constexpr std::uint64_t kVarint = 0;
  static constexpr std::uint64_t kLengthDelimited = 2;

  static std::uint64_t tag(int number, std::uint64_t type) {
    return static_cast<std::uint64_t>(number) << 3U | type;
  }
  static std::string_view encode(std::uint64_t value, Varint& bytes) {
    const std::uint8_t* end =
        google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value, bytes.data());
    return {reinterpret_cast<const char*>(bytes.data()),
            static_cast<std::size_t>(end - bytes.data())};
  }
  void append(std::uint64_t value) {
    Varint bytes;
    for (const char byte : encode(value, bytes)) out_.push_back(byte);
  }

  std::string& out_;
  std::size_t start_ = 0;
};

}  // namespace baize::codec
