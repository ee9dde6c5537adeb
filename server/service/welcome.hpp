#pragma once

#include "baize/v1/baize.pb.h"
#include "service/runtime.hpp"
#include "table/limits.hpp"

namespace baize::service {

void write_welcome(const Limits& limits, Milliseconds now, v1::Welcome& welcome);

}  // namespace baize::service
