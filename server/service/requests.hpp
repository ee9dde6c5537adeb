#pragma once

// What can be said of a request without looking at a table.

#include <cstddef>
#include <cstdint>

#include "baize/v1/baize.pb.h"
#include "table/limits.hpp"

namespace baize::service {

enum class Kind : std::uint8_t {
  kUnknown,
  // Answered without a table.
  kOfServer,
  kQuery,
  kCommand,
};

Kind kind_of(const v1::Request& request);

// Whether a table's name may hold it.
bool is_table_letter(char letter);

// Throws Refused if the fields around the body are wrong for it.
void check_envelope(const v1::Request& request, const Limits& limits);

// Tells a command sent again from another with the same key. It leaves out the id and the key, and
// it is stored, so it must never change for a given command.
std::uint64_t fingerprint(v1::Request& request);

// Roughly the most memory that the request and its reply can hold on the server.
std::size_t weight(const v1::Request& request, std::size_t frame_bytes, const Limits& limits);

}  // namespace baize::service
