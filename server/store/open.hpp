#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "store/store.hpp"

namespace baize::store {

// These take `place` as --store does: "memory", a file or a postgresql:// URL. Their Failure is one
// line that says what to do, and holds no password.

// A dead node's tables are served again after little more than this.
inline constexpr std::chrono::milliseconds kUsualLease{3'000};

std::unique_ptr<Store> open_store(const std::string& place,
                                  std::chrono::milliseconds lease = kUsualLease);

// Whether this text could hold a database's password.
bool may_hold_password(const std::string& text);
// `place` without its password.
std::string describe(const std::string& place);

// Writes the new file `copy`, while a server may be using the store. When `copy`, or a copy of it,
// is opened as a store, each table gets a new generation.
void back_up(const std::string& place, const std::string& copy);

// These two are for a PostgreSQL store that no node is using, and give its count of tables.

// Fills it from a SQLite store.
std::uint64_t copy_from(const std::string& file, const std::string& place);
// Gives each table a new generation, after the database has been restored.
std::uint64_t renew_generations(const std::string& place);

}  // namespace baize::store
