#include "store/open.hpp"

#include <filesystem>

#include "store/explain.hpp"
#include "store/memory_store.hpp"
#include "store/sqlite_store.hpp"

namespace baize::store {
namespace {

namespace fs = std::filesystem;

void check_names_a_file(const std::string& place) {
  if (place.empty()) throw Failure("--store is empty; name a file, or memory");
  // Not quoted, since it may hold a password.
  if (place.find("://") != std::string::npos)
    throw Failure("--store cannot be a URL; name a file, or memory");
}

// Follows a link to a file that is yet to be made, too.
fs::path real_path(const std::string& place) {
  fs::path file = fs::weakly_canonical(fs::absolute(place));
  // Opening the file refuses a longer chain.
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks && fs::is_symlink(file); ++links)
    file = fs::weakly_canonical(file.parent_path() / fs::read_symlink(file));
  return file;
}

}  // namespace

std::unique_ptr<Store> open_store(const std::string& place) {
  if (place == "memory") return std::make_unique<MemoryStore>();
  check_names_a_file(place);
  return explain("cannot use the store " + place,
                 [&] { return std::make_unique<SqliteStore>(real_path(place)); });
}

void back_up(const std::string& place, const std::string& copy) {
  if (place == "memory")
    throw Failure("the memory store cannot be backed up; name the server's file with --store");
  check_names_a_file(place);
  if (copy.empty()) throw Failure("--backup is empty; name a new file");
  back_up_file(place, copy);
}

}  // namespace baize::store
