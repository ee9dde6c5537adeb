#pragma once

#include <optional>
#include <string>
#include <variant>

#include "net/server.hpp"

namespace baize {

struct Options {
  net::ServerOptions server;
  std::string store = "baize.db";
  // Where to copy the store, in place of serving it.
  std::optional<std::string> backup;
  std::string secret_file;
  std::string log_level = "info";
};

// Reads the command line and the BAIZE_* variables. After --help, --version or a mistake it has
// printed what there is to say, and gives the exit status.
std::variant<Options, int> read_options(int argc, const char* const* argv);

}  // namespace baize
