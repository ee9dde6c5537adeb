#pragma once

#include <string_view>

namespace baize::net {

// A file that is part of the program.
struct File {
  std::string_view name;
  std::string_view bytes;
};

}  // namespace baize::net
