#pragma once

// Parameters that several commands have, and what they mean.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "command/commands/commands.hpp"
#include "command/output/record.hpp"

namespace baize::command {

inline constexpr std::size_t kMaxKeyBytes = 64;

Parameter table_parameter();
const std::string& table_of(const Arguments& arguments);

// What --round demands of the round that it names, which must be the current one.
enum class RoundState : std::uint8_t { kOpen, kOpenOrSealed };

// Adds the options of every command that changes a table.
std::vector<Parameter> changing(std::vector<Parameter> parameters,
                                RoundState state = RoundState::kOpen);
std::optional<std::string> key_of(const Arguments& arguments);
// From --round, or 0.
std::uint64_t round_of(const Arguments& arguments);
// From --epoch, or 0.
std::uint64_t epoch_of(const Arguments& arguments);
// Adds the key, the conditions and the note that the options ask for.
v1::Request with_options(v1::Request command, const Arguments& arguments,
                         RoundState state = RoundState::kOpen);

// An accepted change.
struct Change {
  Change(const v1::Request& command, v1::Reply acceptance);

  v1::Reply reply;
  // The fields that every change prints.
  Record record;

  // Adds the full stop, and says if the key had been seen before.
  std::string sentence(std::string_view what_happened) const;
};

// Sends a command under the options of `changing`.
Change make_change(Context& context, const Arguments& arguments, v1::Request request);
void print_change(const Context& context, const Change& change, const Record& details,
                  std::string_view what_happened);
// The same with what the change removed, by zone and owner. JSON ends with `last_fields`.
void print_removal(const Context& context, const Change& change, const Record& details,
                   std::string_view what_happened, const Record& last_fields = {});

// From --zone, --owner and --tag.
v1::Filter filter_of(const Arguments& arguments);

}  // namespace baize::command
