#pragma once

// Commands describe themselves as data, which keeps CLI11 in one file.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command/arguments.hpp"
#include "command/failure.hpp"

namespace baize::command {

struct Context;

enum class Times : std::uint8_t { kOnce, kAtMostOnce, kAny };

struct Parameter {
  // Such as TABLE for a positional one, and --owner for an option.
  std::string_view name;
  std::string_view help;
  Times times = Times::kAtMostOnce;
  // Stands for an option's value in the help. An option without one is a flag.
  std::string_view placeholder{};
};

inline Parameter required(std::string_view name, std::string_view help) {
  return {name, help, Times::kOnce};
}

inline Parameter option(std::string_view name, std::string_view placeholder, std::string_view help,
                        Times times = Times::kAtMostOnce) {
  return {name, help, times, placeholder};
}

// Works before and after the command, and as a variable: --server is BAIZE_SERVER.
struct GlobalOption {
  Parameter parameter;
  std::string_view fallback;
};

// It either runs or has subcommands.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters{};
  // Whole command lines.
  std::vector<std::string_view> examples{};
  void (*run)(const Arguments&, Context&) = nullptr;
  std::vector<Command> subcommands{};
};

struct Invocation {
  // Points into the program that was parsed.
  const Command* command = nullptr;
  // Such as "baize zone set".
  std::string path;
  Arguments arguments;
};

// The mistake, with a pointer to the command's help.
UsageError with_advice(std::string_view mistake, const Invocation& invocation);

// Returns nothing once it has printed the help or the version. Throws UsageError.
std::optional<Invocation> parse_command_line(const Command& program,
                                             const std::vector<GlobalOption>& globals,
                                             std::vector<std::string> words);

}  // namespace baize::command
