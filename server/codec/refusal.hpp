#pragma once

// Refusals as the protocol has them. The layers above a table refuse with the protocol's own codes.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"
#include "table/refusal.hpp"

namespace baize::codec {

// The code decides whether the result is marked as retryable.
v1::Refusal to_message(const table::Refusal& refusal);

v1::Refusal make_refusal(v1::Code code, std::string_view problem, const table::Field& field = {},
                         std::optional<double> limit = std::nullopt);

// Throws table::Refused.
[[noreturn]] void refuse(v1::Code code, std::string_view problem, const table::Field& field = {},
                         std::optional<double> limit = std::nullopt);
[[noreturn]] void refuse_missing_table(const std::string& name);

// Makes the message that refuses the request with this id.
v1::ServerMessage refusal_reply(std::uint64_t id, const v1::Refusal& refusal);

}  // namespace baize::codec
