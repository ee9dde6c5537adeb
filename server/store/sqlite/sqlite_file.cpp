#include "store/sqlite/sqlite_file.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "store/failure_context.hpp"
#include "store/store.hpp"

namespace baize::store {
namespace {

namespace fs = std::filesystem;

// "Baiz" in ASCII.
constexpr std::uint32_t kApplicationId = 0x4261697A;

// A name stands in both `names` and `heads`, so that the loss of either row shows. `names` is
// written once, and `heads` is small, so that a commit for many tables touches few of its pages.
constexpr const char* kFormat1 = R"(
CREATE TABLE store (settlings INTEGER NOT NULL, is_backup INTEGER NOT NULL);
INSERT INTO store VALUES (0, 0);
CREATE TABLE names (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE heads (
  name TEXT PRIMARY KEY, number INTEGER NOT NULL, records INTEGER NOT NULL,
  generation INTEGER NOT NULL, keep_until INTEGER NOT NULL, listing BLOB NOT NULL,
  checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE records (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB NOT NULL);
)";

// A new file is made in format 1 and then migrated, so all files have one schema. The old values of
// `written_at` are later than the truth, which is harmless.
constexpr const char* kMigrateToFormat2 = R"(
ALTER TABLE heads RENAME COLUMN keep_until TO written_at;
ALTER TABLE store ADD COLUMN purged_through INTEGER NOT NULL DEFAULT 0;
CREATE TABLE documents (
  name TEXT NOT NULL, key BLOB NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL,
  UNIQUE (name, key));
CREATE TABLE expiries (
  name TEXT, first_key BLOB, end_key BLOB NOT NULL, time INTEGER NOT NULL,
  PRIMARY KEY (name, first_key)) WITHOUT ROWID;
CREATE INDEX expiries_by_time ON expiries (time);
PRAGMA user_version = 2;
)";

// The first bytes of a SQLite file: see sqlite.org/fileformat.html.
class Header {
 public:
  explicit Header(sqlite::Database& database) { database.read_header(bytes_); }

  bool is_sqlite() const { return std::string_view(bytes_.data(), 15) == "SQLite format 3"; }
  bool uses_log() const { return bytes_[18] == 2; }
  std::uint32_t format() const { return word(60); }
  std::uint32_t application_id() const { return word(68); }

 private:
  std::uint32_t word(std::size_t offset) const {
    std::uint32_t value = 0;
    for (std::size_t index = offset; index < offset + 4; ++index)
      value = (value << 8U) | static_cast<unsigned char>(bytes_[index]);
    return value;
  }

  std::array<char, 100> bytes_{};
};

void check_format(std::int64_t format) {
  if (format <= static_cast<std::int64_t>(kFormat)) return;
  throw Failure("it is of format " + std::to_string(format) + ", and this release reads format " +
                std::to_string(kFormat) + "; use a newer baize-server");
}

// Throws if a log is left from another file. SQLite would delete it, or apply it to a backup that
// was put in its store's place.
void check_no_stray_log(const fs::path& file) {
  const fs::path log = file.string() + "-wal";
  std::error_code missing;
  if (fs::file_size(log, missing) == 0 || missing) return;
  throw Failure(log.filename().string() +
                " beside it holds changes to an earlier file of that name; move it away with that "
                "file, or delete it to give them up");
}

// Throws unless the file is empty or is a store that this release can read. Returns false if it is
// empty. It writes nothing.
bool recognise(sqlite::Database& database, const fs::path& file) {
  // Any statement could create a log beside the file, or replay one into it.
  const Header header(database);
  // The file system is asked, because SQLite takes a file of one byte for an empty one.
  if (!fs::is_empty(file)) {
    if (!header.is_sqlite()) throw Failure("it is not a Baize store; name another file");
    if (header.application_id() != kApplicationId)
      throw Failure("it is another program's SQLite database; name another file");
    check_format(header.format());
  }
  if (!header.uses_log()) check_no_stray_log(file);

  // A newer server may have crashed with its format number still in the log.
  database.checkpoint_on_close(!fs::exists(file.string() + "-wal"));
  check_format(std::stoll(database.value("PRAGMA user_version")));
  const bool has_schema = database.value("SELECT count(*) FROM sqlite_schema") != "0";
  database.checkpoint_on_close(true);
  return has_schema;
}

const fs::path& checked_for_opening(const fs::path& file) {
  check_is_writable(file);
  if (!fs::exists(file)) check_no_stray_log(file);
  return file;
}

}  // namespace

SqliteFile::SqliteFile(const fs::path& file)
    : lock_(checked_for_opening(file)), database_(file, vfs_.name()) {
  const bool is_made = recognise(database_, file);
  // 2 means FULL. With anything less, a commit to the log is not synced.
  database_.set("synchronous", "2");
  if (!is_made) {
    // The schema is written before there is a log, so that the file's own header always marks it
    // as a Baize store.
    database_.transact([this] {
      database_.execute(kFormat1);
      database_.set("application_id", std::to_string(kApplicationId));
      database_.execute(kMigrateToFormat2);
    });
  } else if (database_.value("PRAGMA user_version") == "1") {
    database_.transact([this] { database_.execute(kMigrateToFormat2); });
  }
  database_.set("journal_mode", "wal");
  // The log is folded into the file at 8 MiB, and cut back to 16 MiB after a large snapshot.
  database_.set("wal_autocheckpoint", "2048");
  database_.set("journal_size_limit", "16777216");
  database_.set("cache_size", "-8192");
  // Debian's default would overwrite every page that a snapshot frees.
  database_.set("secure_delete", "0");
  database_.set("cell_size_check", "1");
  // SQLite opens the log at the first read.
  database_.execute("SELECT count(*) FROM store");
  sync_name_of(file);
}

void back_up_file(const fs::path& file, const fs::path& copy) {
  std::optional<sqlite::Database> source;
  with_context("cannot back up " + file.string(), [&] {
    check_is_regular_or_missing(file);
    if (!fs::exists(file)) throw Failure("it does not exist; name the server's file with --store");
    if (!recognise(source.emplace(file), fs::canonical(file)))
      throw Failure("it is empty; name the server's file with --store");
  });
  with_context("cannot write the backup " + copy.string(), [&] {
    create_atomically(copy, [&](const fs::path& draft) {
      {
        sqlite::Database target(draft);
        target.set("synchronous", "0");
        target.set("journal_mode", "off");
        source->copy_to(target);
      }
      // The copy's header came from the source, and so says that the file has a log.
      sqlite::Database target(draft);
      target.set("journal_mode", "off");
      target.execute("UPDATE store SET is_backup = 1");
    });
  });
}

}  // namespace baize::store
