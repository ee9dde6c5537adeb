#pragma once

// The store's file as a whole: telling it from others, creating it and backing it up.
// docs/durability.md describes the format.

#include <filesystem>

#include "store/sqlite/buffered_log.hpp"
#include "store/sqlite/database.hpp"
#include "store/sqlite/file_access.hpp"

namespace baize::store {

// A file that this server alone writes, set up for durable commits. A missing or empty one becomes
// a store. Any other that cannot be used is left as it was, and Failure says what to do.
class SqliteFile {
 public:
  // `file` has no symbolic link in it, since SQLite keeps its log beside the real file.
  explicit SqliteFile(const std::filesystem::path& file);

  sqlite::Database& database() { return database_; }

 private:
  FileLock lock_;
  sqlite::BufferedLogVfs vfs_;
  sqlite::Database database_;
};

// Copies a store, which a server may be using, to a new file that is marked as a backup.
void back_up_file(const std::filesystem::path& file, const std::filesystem::path& copy);

}  // namespace baize::store
