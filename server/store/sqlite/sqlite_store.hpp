#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/sqlite/database.hpp"
#include "store/sqlite/documents.hpp"
#include "store/sqlite/sqlite_file.hpp"
#include "store/store.hpp"

namespace baize::store {

// Keeps tables in one SQLite file, for one server at a time. The store's thread alone uses its
// members, but for the reader of documents, so it has no mutex.
class SqliteStore : public Store {
 public:
  // Opening a backup to serve it makes it an ordinary store. Opened for a copy, it stays a backup.
  enum class Purpose : std::uint8_t { kServe, kCopy };

  // The fields of the last Write to a name, other than its records.
  struct Entry {
    std::string listing;
    std::uint64_t written_at = 0;
  };

  explicit SqliteStore(const std::filesystem::path& file, Purpose purpose = Purpose::kServe);

  Head take(const std::string& table) override;
  void release(const std::string& table) override { taken_.erase(table); }
  void discard(const std::string& table) override;
  std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                std::size_t enough_bytes) override;
  std::vector<std::size_t> commit(std::span<const Write> writes) override;
  // A table whose head is damaged is listed, with an empty listing.
  std::vector<Listed> list(const std::string& after, std::size_t count) override;
  void purge(std::uint64_t time) override;
  std::vector<Document> read_documents(const std::string& table, const KeyRange& keys,
                                       std::size_t enough_bytes) override;
  bool purge_documents(std::uint64_t time) override;

  bool is_backup() { return database_.value("SELECT is_backup FROM store") != "0"; }
  std::uint64_t purged_through();
  // Returns every stored name, listed or not.
  std::set<std::string> names();
  // The name must have been taken.
  Entry entry(const std::string& table) const;
  std::vector<Expiry> expiries(const std::string& table) { return documents_.expiries(table); }

 private:
  struct Row {
    // This number stands for the name in the ids of its records. It is 0 if nothing is stored.
    std::uint64_t number = 0;
    std::uint64_t records = 0;
    std::uint64_t generation = 0;
    std::uint64_t written_at = 0;
    std::string listing;

    std::uint64_t checksum(std::string_view table) const;
    std::uint64_t id(std::uint64_t index) const;
  };

  void transact(const std::function<void()>& work);
  void sync_log();
  void renew_generations();

  Row find(const std::string& table);
  std::optional<Row> find_if_undamaged(const std::string& table);
  std::set<std::string> names_after(const std::string& after, std::size_t count);

  bool fits(const Write& write) const;
  Row apply(const Write& write, const Row& before);
  void put_head(const std::string& table, const Row& row);
  void forget(const std::string& table, const Row& row);

  SqliteFile file_;
  sqlite::Database& database_ = file_.database();

  sqlite::Statement find_purged_{database_, "SELECT purged_through FROM store"};
  sqlite::Statement raise_purged_{database_,
                                  "UPDATE store SET purged_through = max(purged_through, ?)"};
  sqlite::Statement find_name_{database_, "SELECT number FROM names WHERE name = ?"};
  sqlite::Statement add_name_{database_, "INSERT INTO names (name) VALUES (?)"};
  sqlite::Statement remove_name_{database_, "DELETE FROM names WHERE name = ?"};
  sqlite::Statement list_names_{database_, "SELECT name FROM names WHERE name > ? ORDER BY name"};
  sqlite::Statement find_head_{database_,
                               "SELECT number, records, generation, written_at, listing, checksum "
                               "FROM heads WHERE name = ?"};
  sqlite::Statement add_head_{database_, "INSERT INTO heads VALUES (?, ?, 0, 0, 0, x'', 0)"};
  sqlite::Statement put_head_{database_,
                              "UPDATE heads SET records = ?, generation = ?, written_at = ?, "
                              "listing = ?, checksum = ? WHERE name = ?"};
  sqlite::Statement remove_head_{database_, "DELETE FROM heads WHERE name = ?"};
  sqlite::Statement list_heads_{database_, "SELECT name FROM heads WHERE name > ? ORDER BY name"};
  sqlite::Statement list_expired_{
      database_,
      "SELECT name FROM heads WHERE listing = x'' AND written_at < ? "
      "AND NOT EXISTS (SELECT 1 FROM expiries WHERE name = heads.name)"};
  sqlite::Statement find_records_{
      database_, "SELECT id, checksum, bytes FROM records WHERE id BETWEEN ? AND ? ORDER BY id"};
  sqlite::Statement has_record_{database_, "SELECT 1 FROM records WHERE id = ?"};
  sqlite::Statement add_record_{database_, "INSERT INTO records VALUES (?, ?, ?)"};
  sqlite::Statement remove_records_{database_, "DELETE FROM records WHERE id BETWEEN ? AND ?"};

  sqlite::DocumentWriter documents_{database_};
  // Only the thread that reads documents uses this. It is opened at once, since a full server has
  // no file descriptor to spare. It is closed first, so that the store's own connection folds the
  // log in.
  sqlite::ReadConnection reader_;

  // Each taken name's row, or nothing if taking it failed.
  std::unordered_map<std::string, std::optional<Row>> taken_;
  // The tables whose damage was found by a write, and which a read might not find.
  std::set<std::string> unwritable_;
  // False while the log may hold a commit that was never synced.
  bool is_log_synced_ = false;
};

}  // namespace baize::store
