#pragma once

// Who may do what. What a player may change is for each table to say.

#include <string>

#include "baize/token/token.hpp"
#include "baize/v1/baize.pb.h"
#include "service/runtime.hpp"
#include "table/limits.hpp"
#include "table/refusal.hpp"

namespace baize::service {

// What a connection may do.
using Grant = token::Claims;

// Throws Refused. With no secret, every connection is a dealer for ever.
Grant authenticate(const std::string& token, const std::string& secret, Milliseconds now,
                   const Limits& limits, const table::Field& field);

bool covers(const Grant& grant, const std::string& table);

// Throws Refused if the request is beyond the grant's role or tables.
void authorize(const Grant& grant, const v1::Request& request);

}  // namespace baize::service
