#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>

#include "base/units.hpp"

namespace baize::codec {

// An arena for messages that are made, encoded and dropped within one function. It starts in a
// block on the stack, so a small message takes no allocation.
class ScratchArena {
 public:
  // The block is left uninitialised, since clearing it would cost more than the message.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  ScratchArena() : arena_(options(block_)) {}

  template <typename Message>
  Message& make() {
    return *google::protobuf::Arena::CreateMessage<Message>(&arena_);
  }

 private:
  using Block = std::array<char, 8 * kKibibyte>;

  static google::protobuf::ArenaOptions options(Block& block) {
    google::protobuf::ArenaOptions options;
    options.initial_block = block.data();
    options.initial_block_size = block.size();
    options.start_block_size = options.max_block_size = 64 * kKibibyte;
    return options;
  }

  alignas(std::max_align_t) Block block_;
  google::protobuf::Arena arena_;
};

}  // namespace baize::codec
