#pragma once

#include <memory>
#include <string>

#include "store/store.hpp"

namespace baize::store {

// Both take `place` as --store does: "memory", or a file. Their Failure is one line that says what
// to do.

std::unique_ptr<Store> open_store(const std::string& place);

// Writes the new file `copy`, while a server may be using the store. When `copy`, or a copy of it,
// is opened as a store, each table gets a new generation.
void back_up(const std::string& place, const std::string& copy);

}  // namespace baize::store
