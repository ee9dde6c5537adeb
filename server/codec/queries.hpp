#pragma once

// Answers the queries about one table. Each function is for a request that has the body of that
// name, and throws table::Refused for a bad one.

#include <cstddef>
#include <cstdint>
#include <string>

#include "baize/v1/baize.pb.h"
#include "base/work_meter.hpp"
#include "codec/limits.hpp"
#include "table/refusal.hpp"
#include "table/table.hpp"

namespace baize::codec {

struct Query {
  const table::Table& table;
  const v1::Request& request;
  const Limits& limits;
  // A page ends early once this has passed its cap.
  WorkMeter& work;
  // This is the subject of the player or watcher who asks, or null if a dealer does.
  const std::string* subject;
};

void answer_get_summary(const Query& query, v1::Reply& reply);
void answer_list_chips(const Query& query, v1::Reply& reply);
void answer_hit(const Query& query, v1::Reply& reply);
// This is for the totals as they stand. The reply has the table's epoch already.
void answer_get_totals(const Query& query, v1::Reply& reply);
void answer_get_allowance(const Query& query, v1::Reply& reply);

// Gives how many entries a page may hold, given the `page_size` of its request.
std::size_t page_entries(std::uint32_t asked, const Limits& limits);
std::size_t totals_page_entries(std::uint32_t asked, const Limits& limits);

// Refuses the `page` of the query with that field.
[[noreturn]] void refuse_page(const table::Field& query);

}  // namespace baize::codec
