#pragma once

// The server names what it refuses by a field of the request, and the user typed no request.

#include <string>

#include "baize/v1/baize.pb.h"
#include "command/arguments.hpp"

namespace baize::command {

// The message without its field's path, safe for a terminal.
std::string bare_message(const v1::Refusal& refusal);

// One line that names the argument at fault, and says what to do where that is known.
std::string in_users_terms(const v1::Refusal& refusal, const Arguments& arguments);

}  // namespace baize::command
