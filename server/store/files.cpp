#include "store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>
#include <system_error>

#include "store/store.hpp"

namespace baize::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* kInUse = "another server is using it; stop that one, or name another file";
constexpr const char* kExists = "it exists already, and is never replaced; name another file";

// The files that this process has claimed.
std::mutex claims_mutex;
std::set<std::pair<dev_t, ino_t>> claims;

std::string in_words(int error) { return std::generic_category().message(error); }

[[noreturn]] void fail(const char* action, int error) {
  throw Failure(std::string("it cannot be ") + action + " (" + in_words(error) + ")");
}

fs::path folder_of(const fs::path& file) { return fs::absolute(file).parent_path(); }

int error_of_access(const fs::path& path, int mode) {
  return faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0 ? 0 : errno;
}

}  // namespace

void check_is_no_folder(const fs::path& file) {
  std::error_code missing;
  const fs::file_status status = fs::status(file, missing);
  if (fs::is_directory(status)) throw Failure("it is a folder; name a file in it");
  if (fs::exists(status) && !fs::is_regular_file(status))
    throw Failure("it is not a regular file; name another file");
}

void check_is_writable(const fs::path& file) {
  check_is_no_folder(file);
  const std::string folder = "its folder " + folder_of(file).string();
  if (const int error = error_of_access(folder_of(file) / "", R_OK | W_OK | X_OK); error != 0) {
    if (error == ENOENT || error == ENOTDIR)
      throw Failure(folder + " does not exist; create that first");
    throw Failure(folder + " cannot be written (" + in_words(error) +
                  "); let this user write there, or name another place");
  }
  if (const int error = error_of_access(file, R_OK | W_OK); error != 0 && error != ENOENT) {
    throw Failure("it cannot be written (" + in_words(error) +
                  "); let this user write it, or name another file");
  }
}

void sync_folder_of(const fs::path& file) {
  const int folder = open(folder_of(file).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) fail("synced", errno);
  const int error = fsync(folder) == 0 ? 0 : errno;
  close(folder);
  // Some file systems have nothing to sync in a folder.
  if (error != 0 && error != EINVAL) fail("synced", error);
}

Claim::Claim(const fs::path& file) {
  const std::lock_guard lock(claims_mutex);
  struct stat status {};
  // Asking `flock` would open and close the file, at the cost of the first claimant's POSIX locks.
  if (stat(file.c_str(), &status) == 0 && claims.contains({status.st_dev, status.st_ino}))
    throw Failure(kInUse);

  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor_ < 0) fail("opened", errno);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor_, &status) != 0) {
    const int error = errno;
    close(descriptor_);
    if (error == EWOULDBLOCK) throw Failure(kInUse);
    fail("locked", error);
  }
  identity_ = {status.st_dev, status.st_ino};
  claims.insert(identity_);
}

Claim::~Claim() {
  const std::lock_guard lock(claims_mutex);
  close(descriptor_);
  claims.erase(identity_);
}

Draft::Draft(fs::path target) : target_(std::move(target)) {
  check_is_no_folder(target_);
  std::error_code missing;
  if (fs::exists(fs::symlink_status(target_, missing))) throw Failure(kExists);
  check_is_writable(target_);
  std::string name = target_.string() + ".partial-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail("created", errno);
  path_ = name;
}

Draft::~Draft() {
  close(descriptor_);
  unlink(path_.c_str());
}

void Draft::publish() {
  if (fsync(descriptor_) != 0) fail("synced", errno);
  // A file system may lack either way, and neither replaces a file.
  if (renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) != 0 &&
      link(path_.c_str(), target_.c_str()) != 0) {
    if (errno == EEXIST) throw Failure(kExists);
    fail("given its name", errno);
  }
  sync_folder_of(target_);
}

}  // namespace baize::store
