// libFuzzer's way in. BAIZE_FUZZ_TARGET names the target.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "fuzz/mutator.hpp"
#include "fuzz/targets.hpp"

namespace {

using google::protobuf::Message;

const baize::fuzz::Target& target() {
  static const baize::fuzz::Target& chosen = []() -> const baize::fuzz::Target& {
    const char* name = std::getenv("BAIZE_FUZZ_TARGET");
    for (const baize::fuzz::Target& known : baize::fuzz::kTargets) {
      if (name != nullptr && known.name == name) return known;
    }
    throw std::invalid_argument("BAIZE_FUZZ_TARGET names no target; use scripts/fuzz");
  }();
  return chosen;
}

std::string_view view(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Null if the target takes plain bytes. What does not parse is left out.
std::unique_ptr<Message> read(const std::uint8_t* data, std::size_t size) {
  const auto* type = google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
      std::string(target().message_type));
  if (type == nullptr) return nullptr;
  std::unique_ptr<Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  baize::fuzz::parse(view(data, size), *message);
  return message;
}

// Gives the size, or 0 if it does not fit, and then libFuzzer tries again.
std::size_t write(std::string_view text, std::uint8_t* out, std::size_t most) {
  if (text.size() > most) return 0;
  std::copy(text.begin(), text.end(), out);
  return text.size();
}

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target().run(view(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned int seed) {
  const auto message = read(data, size);
  // Now and then bytes are changed in a message too, for values that the mutator never draws.
  if (!message || seed % 16 == 0) return LLVMFuzzerMutate(data, size, most);
  baize::fuzz::mutate(*message, seed);
  return write(message->ShortDebugString(), data, most);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                      const std::uint8_t* second, std::size_t second_size,
                                      std::uint8_t* out, std::size_t most, unsigned int seed) {
  const auto message = read(first, first_size);
  if (!message) {
    const std::string start(view(first, seed % (first_size + 1)));
    return write(start + std::string(view(second, second_size).substr(seed % (second_size + 1))),
                 out, most);
  }
  baize::fuzz::cross(*message, *read(second, second_size), seed);
  return write(message->ShortDebugString(), out, most);
}
}
