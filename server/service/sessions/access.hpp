#pragma once

// Decides who a client is and which requests it may send. What a player may change on a table is
// for that table's settings to say.

#include <optional>
#include <string>

#include "baize/v1/baize.pb.h"
#include "service/grant.hpp"
#include "service/limits.hpp"
#include "service/sessions/keyring.hpp"
#include "table/refusal.hpp"

namespace baize::service {

// Verifies a token, or throws Refused. If the server has no secret, every client is a dealer for
// ever.
Grant authenticate(const std::string& token, const Keyring& keyring, Milliseconds now,
                   const Limits& limits, const table::Field& field);

// Throws Refused if the request is beyond the grant's role or tables.
void authorize(const Grant& grant, const v1::Request& request);

// Gives a refusal once the grant's token has expired, or its secret has been dropped.
std::optional<v1::Refusal> why_expired(const Grant& grant, Milliseconds now);

}  // namespace baize::service
