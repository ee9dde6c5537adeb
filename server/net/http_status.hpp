#pragma once

#include "baize/v1/baize.pb.h"

namespace baize::net {

// Gives the HTTP status of a refusal. Every retryable code has 421, 429 or 503.
unsigned status_of(v1::Code code);

}  // namespace baize::net
