#pragma once

#include <cstddef>
#include <functional>

#include "table/facts.pb.h"
#include "table/table.hpp"

namespace baize::table {

// Gives the facts that build the table from nothing. `take` may gut each one.
void save(const Table& table, const std::function<void(stored::Fact&)>& take);

// Roughly how many bytes those facts take, found in constant time.
std::size_t saved_bytes(const Table& table);

}  // namespace baize::table
