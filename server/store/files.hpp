#pragma once

// What a store on disk needs of the file system. Each throws Failure with a line that says what to
// do, for the caller to put after the file's name.

#include <sys/types.h>

#include <filesystem>
#include <utility>

namespace baize::store {

// Throws unless `file` is a regular file, or is missing.
void check_is_no_folder(const std::filesystem::path& file);

// Throws unless this process may write `file`, or create it, and create others beside it.
void check_is_writable(const std::filesystem::path& file);

// Makes the name of a new file durable.
void sync_folder_of(const std::filesystem::path& file);

// Keeps other servers off a file, which it creates if need be. It is no POSIX lock, so SQLite and
// backups do not see it. It must outlive the process's connections to the file, since closing any
// descriptor drops their locks.
class Claim {
 public:
  explicit Claim(const std::filesystem::path& file);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

 private:
  int descriptor_ = -1;
  std::pair<dev_t, ino_t> identity_;
};

// A new file that gets its name only once it is whole and durable, and is otherwise removed.
class Draft {
 public:
  explicit Draft(std::filesystem::path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }
  // Never replaces a file.
  void publish();

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace baize::store
