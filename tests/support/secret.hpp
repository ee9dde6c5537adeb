#pragma once

#include <string>

namespace baize::tests {

// Signs the tokens of the servers that tests run in their own process.
inline const std::string kSecret = "the house always wins, in the long run";

}  // namespace baize::tests
