#pragma once

#include "codec/limits.hpp"
#include "table/plan.hpp"
#include "table/refusal.hpp"
#include "table/table.hpp"

namespace baize::codec {

// Throws table::Refused if the plan would lead to a message that can be neither cut short nor sent
// in parts, and would not fit a frame. Those are a summary with the table's zones, settings and
// result, and the reply to grants.
void require_fits_frame(const table::Table& table, const table::Plan& plan, const Limits& limits,
                        const table::Field& body);

}  // namespace baize::codec
