#pragma once

#include <string>

namespace baize {

// Sends the log, and protobuf's own complaints, to standard error.
void start_logging(const std::string& level);

}  // namespace baize
