#pragma once

// The documents in a SQLite store. Store describes what the calls do.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "store/documents.hpp"
#include "store/sqlite/database.hpp"

namespace baize::store::sqlite {

// Changes documents on the store's own connection, within the caller's transaction.
class DocumentWriter {
 public:
  explicit DocumentWriter(Database& database) : database_(database) {}

  void apply(const std::string& table, const DocumentChanges& changes);
  void discard(const std::string& table);
  std::vector<Expiry> expiries(const std::string& table);

  bool has_expired(std::uint64_t time) { return find_due_.query(time).next(); }
  // Erases a few of the expired documents.
  void purge(std::uint64_t time);
  // Puts off the expiry that `purge` was last working on.
  void postpone_last(std::uint64_t time) { postpone_.run(time, last_table_, Blob{last_.first}); }

 private:
  Database& database_;
  Statement add_{database_, "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)"};
  Statement find_first_{database_,
                        "SELECT rowid, length(bytes) FROM documents "
                        "WHERE name = ? AND key >= ? AND key < ? ORDER BY key LIMIT 1"};
  Statement remove_{database_, "DELETE FROM documents WHERE rowid = ?"};
  Statement remove_all_{database_, "DELETE FROM documents WHERE name = ?"};
  Statement add_expiry_{database_, "INSERT OR REPLACE INTO expiries VALUES (?, ?, ?, ?)"};
  Statement list_expiries_{database_,
                           "SELECT first_key, end_key, time FROM expiries WHERE name = ?"};
  Statement find_due_{database_,
                      "SELECT name, first_key, end_key FROM expiries "
                      "WHERE time <= ? ORDER BY time LIMIT 1"};
  Statement remove_expiry_{database_, "DELETE FROM expiries WHERE name = ? AND first_key = ?"};
  Statement postpone_{database_, "UPDATE expiries SET time = ? WHERE name = ? AND first_key = ?"};
  Statement remove_expiries_{database_, "DELETE FROM expiries WHERE name = ?"};

  std::string last_table_;
  KeyRange last_;
};

// Reads documents on a connection of its own, which the write-ahead log lets run beside a commit.
class ReadConnection {
 public:
  explicit ReadConnection(const std::filesystem::path& file) : database_(file) {}

  std::vector<Document> read(const std::string& table, const KeyRange& keys,
                             std::size_t enough_bytes);

 private:
  Database database_;
  Statement find_{database_,
                  "SELECT key, checksum, bytes FROM documents "
                  "WHERE name = ? AND key >= ? AND key < ? ORDER BY key"};
};

}  // namespace baize::store::sqlite
