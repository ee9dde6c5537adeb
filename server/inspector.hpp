#pragma once

#include <vector>

#include "net/file.hpp"

namespace baize {

// The inspector's page and what it loads, which the build embeds. With BAIZE_INSPECTOR off there
// are none.
std::vector<net::File> inspector_files();

}  // namespace baize
