#pragma once

#include "command/syntax.hpp"

namespace baize::command {

Command bench_command();

}  // namespace baize::command
