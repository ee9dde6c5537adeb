#pragma once

#include <string>
#include <variant>

#include "net/server.hpp"

namespace baize {

struct Options {
  net::ServerOptions server;
  std::string store = "memory";
  std::string log_level = "info";
};

// Reads the command line and the BAIZE_* variables. After --help, --version or a mistake it has
// printed what there is to say, and gives the exit status.
std::variant<Options, int> read_options(int argc, const char* const* argv);

}  // namespace baize
