#include "store/sqlite/database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "store/store.hpp"

namespace baize::store::sqlite {
namespace {

// A backup takes locks for an instant as it starts and ends.
constexpr int kBusyMilliseconds = 5'000;

// SQLite reports a read that failed with one of these as a malformed file, and keeps no record of
// the cause. So only errno tells a disk that is failing from data that is damaged.
bool is_read_failure(int error) { return error == EIO || error == ENXIO || error == ERANGE; }

void check(sqlite3* database, int code) {
  if (code == SQLITE_OK) return;
  // Clearing it keeps this failure from being taken for the cause of a later one.
  const int last_error = std::exchange(errno, 0);
  if (code == SQLITE_CORRUPT && is_read_failure(last_error))
    throw Failure("disk I/O error (" + std::generic_category().message(last_error) + ")");
  std::string message =
      code == sqlite3_errcode(database) ? sqlite3_errmsg(database) : sqlite3_errstr(code);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw Damaged(message);
  const int cause = sqlite3_system_errno(database);
  if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0)
    message += " (" + std::generic_category().message(cause) + ")";
  throw Failure(message);
}

void check(sqlite3_stmt* statement, int code) {
  if (code != SQLITE_OK) check(sqlite3_db_handle(statement), code);
}

}  // namespace

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  const int code = sqlite3_step(statement_);
  if (code != SQLITE_ROW && code != SQLITE_DONE) check(statement_, code);
  return code == SQLITE_ROW;
}

std::uint64_t Rows::number(int column) const {
  return static_cast<std::uint64_t>(sqlite3_column_int64(statement_, column));
}

std::string_view Rows::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (start == nullptr) return {};
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::bind(int place, std::uint64_t number) {
  check(statement_, sqlite3_bind_int64(statement_, place, static_cast<sqlite3_int64>(number)));
}

// A null pointer would bind NULL, and an empty view may hold one.
void Rows::bind(int place, std::string_view text) {
  check(statement_, sqlite3_bind_text64(statement_, place, text.empty() ? "" : text.data(),
                                        text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Rows::bind(int place, Blob blob) {
  check(statement_,
        sqlite3_bind_blob64(statement_, place, blob.bytes.empty() ? "" : blob.bytes.data(),
                            blob.bytes.size(), SQLITE_STATIC));
}

Statement::Statement(Database& database, const char* sql) : statement_(nullptr, sqlite3_finalize) {
  sqlite3* handle = database.handle_.get();
  sqlite3_stmt* prepared = nullptr;
  check(handle, sqlite3_prepare_v2(handle, sql, -1, &prepared, nullptr));
  statement_.reset(prepared);
}

Database::Database(const std::filesystem::path& file, const char* vfs)
    : handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // SQLite gives some relative names, such as ":memory:", a meaning of its own.
  const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, vfs);
  handle_.reset(opened);
  check(opened, code);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
}

void Database::execute(const std::string& sql) {
  check(handle_.get(), sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::string Database::value(const std::string& sql) {
  Statement statement(*this, sql.c_str());
  Rows rows = statement.query();
  return rows.next() ? std::string(rows.bytes(0)) : std::string();
}

void Database::set(const std::string& pragma, const std::string& wanted) {
  execute("PRAGMA " + pragma + " = " + wanted);
  if (const std::string found = value("PRAGMA " + pragma); found != wanted)
    throw Failure("SQLite keeps " + pragma + " at " + found + ", and Baize needs " + wanted);
}

void Database::transact(const std::function<void()>& work, Ending ending) {
  try {
    execute("BEGIN IMMEDIATE");
    // Some errors roll the transaction back, and a later statement would commit alone. So the
    // first error ends the work.
    work();
    execute(ending == Ending::kCommit ? "COMMIT" : "ROLLBACK");
  } catch (...) {
    if (sqlite3_get_autocommit(handle_.get()) == 0)
      sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::read_header(std::span<char> start) {
  sqlite3* handle = handle_.get();
  sqlite3_file* file = nullptr;
  check(handle, sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, &file));
  const int code = file->pMethods->xRead(file, start.data(), static_cast<int>(start.size()), 0);
  if (code != SQLITE_IOERR_SHORT_READ) check(handle, code);
}

void Database::checkpoint_on_close(bool is_enabled) {
  check(handle_.get(), sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
                                         is_enabled ? 0 : 1, nullptr));
}

void Database::rewrite_log() {
  sqlite3* handle = handle_.get();
  sqlite3_file* log = nullptr;
  check(handle, sqlite3_file_control(handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log));
  sqlite3_int64 size = 0;
  check(handle, log->pMethods->xFileSize(log, &size));
  // SQLite's largest page, and so the most that its files are sure to take at once.
  constexpr sqlite3_int64 kPieceBytes = 65'536;
  std::string piece(kPieceBytes, '\0');
  for (sqlite3_int64 offset = 0; offset < size; offset += kPieceBytes) {
    const int bytes = static_cast<int>(std::min(kPieceBytes, size - offset));
    check(handle, log->pMethods->xRead(log, piece.data(), bytes, offset));
    check(handle, log->pMethods->xWrite(log, piece.data(), bytes, offset));
  }
}

void Database::copy_to(Database& target) {
  sqlite3* to = target.handle_.get();
  sqlite3_backup* backup = sqlite3_backup_init(to, "main", handle_.get(), "main");
  if (backup == nullptr) throw Failure(sqlite3_errmsg(to));
  // The copy is made in one step, because each commit of the server would restart it otherwise.
  const int code = sqlite3_backup_step(backup, -1);
  check(to, sqlite3_backup_finish(backup));
  if (code != SQLITE_DONE) throw Failure(sqlite3_errstr(code));
}

std::uint64_t Database::last_row() const {
  return static_cast<std::uint64_t>(sqlite3_last_insert_rowid(handle_.get()));
}

std::size_t Database::changed_rows() const {
  return static_cast<std::size_t>(sqlite3_changes(handle_.get()));
}

}  // namespace baize::store::sqlite
