#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace google::protobuf {
class MessageLite;
}

namespace baize::wire {

inline constexpr std::uint32_t kProtocolVersion = 1;
// Five bytes hold any 32-bit length, which is all that protobuf allows.
inline constexpr std::size_t kLongestPrefix = 5;

// Appends the message's length as a varint, then the message. Returns the message's length.
std::size_t append_frame(std::string& out, const google::protobuf::MessageLite& message);

struct Frame {
  enum class Status { kComplete, kIncomplete, kTooLarge, kMalformed };

  Status status = Status::kIncomplete;
  // The length that the prefix states, once the prefix is whole.
  std::uint64_t length = 0;
  // If complete: the message, and the bytes that it takes with its prefix.
  std::string_view message;
  std::size_t consumed = 0;
};

// Looks at the frame that `bytes` starts with. One that is too large is known by its prefix alone.
Frame peek_frame(std::string_view bytes, std::size_t most_bytes);

}  // namespace baize::wire
