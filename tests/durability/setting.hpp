#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace baize::durability {

inline std::uint64_t setting(const char* variable, std::uint64_t preset) {
  const char* text = std::getenv(variable);
  return text == nullptr ? preset : std::stoull(text);
}

}  // namespace baize::durability
