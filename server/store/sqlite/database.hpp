#pragma once

// SQLite's C interface, with ownership and exceptions. A malformed file throws Damaged, and every
// other error Failure.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace baize::store::sqlite {

// A parameter that is bytes. A plain string is text.
struct Blob {
  std::string_view bytes;
};

// One run of a statement, which ends with this object. Its parameters must live as long.
class Rows {
 public:
  template <typename... Values>
  explicit Rows(sqlite3_stmt* statement, const Values&... values) : statement_(statement) {
    [[maybe_unused]] int place = 0;
    (bind(++place, values), ...);
  }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  // Moves to the next row, if there is one.
  bool next();
  std::uint64_t number(int column) const;
  // The view is valid until the next call of `next`.
  std::string_view bytes(int column) const;

 private:
  // SQLite's integers are signed, so the top bit is kept as the sign.
  void bind(int place, std::uint64_t number);
  void bind(int place, std::string_view text);
  void bind(int place, Blob blob);

  sqlite3_stmt* statement_;
};

class Database;

class Statement {
 public:
  Statement(Database& database, const char* sql);

  template <typename... Values>
  Rows query(const Values&... values) {
    return Rows(statement_.get(), values...);
  }
  template <typename... Values>
  void run(const Values&... values) {
    query(values...).next();
  }

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

// A connection. It takes no mutex, so one thread at a time may use it and its statements.
class Database {
 public:
  // Opens a file that exists. Until the first statement, nothing is locked, written or created.
  // `vfs` names a VFS to use in place of the default one.
  explicit Database(const std::filesystem::path& file, const char* vfs = nullptr);

  void execute(const std::string& sql);
  // Runs a query, and returns the first column of its first row.
  std::string value(const std::string& sql);
  // Sets a pragma and reads it back, since SQLite ignores a value that it cannot use.
  void set(const std::string& pragma, const std::string& wanted);

  enum class Ending : std::uint8_t { kCommit, kRollBack };
  // Runs `work` in a transaction and ends that, or throws with no transaction left open.
  void transact(const std::function<void()>& work, Ending ending = Ending::kCommit);

  // Reads the file's first bytes, past any log, through SQLite's own descriptor: closing another
  // one would drop this process's locks on the file.
  void read_header(std::span<char> start);
  // Sets whether closing folds the log into the file and removes the log. By default it does.
  void checkpoint_on_close(bool is_enabled);
  // Writes the open log's bytes over themselves, so that its next sync saves them all. Only the
  // process that writes the file may call this.
  void rewrite_log();
  // Replaces all that `target` holds with this database as it stands at one moment.
  void copy_to(Database& target);

  std::uint64_t last_row() const;
  std::size_t changed_rows() const;

 private:
  friend class Statement;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace baize::store::sqlite
