#include "baize/wire/framing.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>

namespace baize::wire {

std::size_t append_frame(std::string& out, const google::protobuf::MessageLite& message) {
  using google::protobuf::io::CodedOutputStream;
  const std::size_t length = message.ByteSizeLong();
  const std::size_t start = out.size();
  out.resize(start + CodedOutputStream::VarintSize64(length) + length);
  auto* target = reinterpret_cast<std::uint8_t*>(out.data() + start);
  message.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint64ToArray(length, target));
  return length;
}

Frame peek_frame(std::string_view bytes, std::size_t most_bytes) {
  Frame frame;
  std::uint64_t length = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const auto byte = static_cast<std::uint8_t>(bytes[index]);
    length |= std::uint64_t{byte & 0x7FU} << (7 * index);
    const std::size_t prefix = index + 1;
    if (byte >= 0x80) {
      if (prefix < kLongestPrefix) continue;
      frame.status = Frame::Status::kMalformed;
      break;
    }
    frame.length = length;
    if (length > most_bytes) {
      frame.status = Frame::Status::kTooLarge;
    } else if (bytes.size() - prefix >= length) {
      frame.status = Frame::Status::kComplete;
      frame.message = bytes.substr(prefix, length);
      frame.consumed = prefix + length;
    }
    break;
  }
  return frame;
}

}  // namespace baize::wire
