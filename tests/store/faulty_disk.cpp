#include "store/faulty_disk.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "store/scratch.hpp"

namespace baize::store {
namespace {

// A write or, with no bytes, a truncation.
struct Edit {
  std::size_t offset;
  std::optional<std::string> bytes;

  void apply_to(std::string& image) const {
    if (!bytes) {
      image.resize(offset);
      return;
    }
    image.resize(std::max(image.size(), offset + bytes->size()));
    image.replace(offset, bytes->size(), *bytes);
  }
};

struct Image {
  std::string synced;
  std::vector<Edit> unsynced;
};

}  // namespace

class FaultyDisk::Parts {
 public:
  Parts() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
    current_ = this;
    vfs_.zName = "faulty";
    vfs_.xOpen = [](sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* given) {
      return current_->open(name, file, flags, given);
    };
    vfs_.xDelete = [](sqlite3_vfs*, const char* name, int syncs) {
      return current_->remove(name, syncs);
    };
    sqlite3_vfs_register(&vfs_, 1);
  }

  ~Parts() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, 1);
  }

  std::mutex mutex;
  Fault fault = Fault::kNone;
  std::size_t delay = 0;
  std::size_t failures = 0;
  std::map<std::string, Image> images;

 private:
  struct Opened {
    std::string name;
    const sqlite3_io_methods* real;
    // The real ones, but for those that change the file.
    sqlite3_io_methods methods;
  };

  int open(const char* name, sqlite3_file* file, int flags, int* given) {
    const std::lock_guard lock(mutex);
    const int code = real_->xOpen(real_, name, file, flags, given);
    if (code != SQLITE_OK || name == nullptr) return code;
    if (!images.contains(name)) images[name].synced = read_file(name);
    Opened& opened = opened_[file] = {name, file->pMethods, *file->pMethods};
    opened.methods.xWrite = [](sqlite3_file* to, const void* bytes, int size, sqlite3_int64 at) {
      return current_->write(to, static_cast<const char*>(bytes), size, at);
    };
    opened.methods.xTruncate = [](sqlite3_file* to, sqlite3_int64 size) {
      return current_->truncate(to, size);
    };
    opened.methods.xSync = [](sqlite3_file* to, int) { return current_->sync(to); };
    file->pMethods = &opened.methods;
    return SQLITE_OK;
  }

  // Whether an operation that these faults concern fails now.
  bool fails(Fault one, Fault other) {
    if (delay > 0) {
      --delay;
      return false;
    }
    if (fault != one && fault != other && fault != Fault::kHalt) return false;
    ++failures;
    return true;
  }

  int write(sqlite3_file* file, const char* bytes, int size, sqlite3_int64 offset) {
    const std::lock_guard lock(mutex);
    const Opened& opened = opened_.at(file);
    const bool failed = fails(Fault::kWrite, Fault::kFull);
    if (failed && fault == Fault::kHalt) return SQLITE_IOERR_WRITE;
    if (failed) size /= 2;
    // A power cut can keep any pieces of a large write.
    constexpr int kPieceBytes = 4'096;
    for (int start = 0; start < size; start += kPieceBytes) {
      images[opened.name].unsynced.push_back(
          {static_cast<std::size_t>(offset + start),
           std::string(bytes + start, bytes + std::min(size, start + kPieceBytes))});
    }
    const int code = opened.real->xWrite(file, bytes, size, offset);
    if (!failed) return code;
    return fault == Fault::kFull ? SQLITE_FULL : SQLITE_IOERR_WRITE;
  }

  int truncate(sqlite3_file* file, sqlite3_int64 size) {
    const std::lock_guard lock(mutex);
    if (fails(Fault::kWrite, Fault::kWrite)) return SQLITE_IOERR_TRUNCATE;
    const Opened& opened = opened_.at(file);
    images[opened.name].unsynced.push_back({static_cast<std::size_t>(size), std::nullopt});
    return opened.real->xTruncate(file, size);
  }

  int sync(sqlite3_file* file) {
    const std::lock_guard lock(mutex);
    Image& image = images[opened_.at(file).name];
    if (fails(Fault::kSync, Fault::kForgetfulSync)) {
      if (fault == Fault::kForgetfulSync) image.unsynced.clear();
      return SQLITE_IOERR_FSYNC;
    }
    for (const Edit& edit : image.unsynced) edit.apply_to(image.synced);
    image.unsynced.clear();
    return SQLITE_OK;
  }

  int remove(const char* name, int syncs) {
    const std::lock_guard lock(mutex);
    if (fails(Fault::kHalt, Fault::kHalt)) return SQLITE_IOERR_DELETE;
    images.erase(name);
    return real_->xDelete(real_, name, syncs);
  }

  // SQLite hands a file's methods no pointer of ours.
  static inline Parts* current_ = nullptr;

  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  std::map<sqlite3_file*, Opened> opened_;
};

FaultyDisk::FaultyDisk() : parts_(std::make_unique<Parts>()) {}

FaultyDisk::~FaultyDisk() = default;

void FaultyDisk::fail(Fault fault, std::size_t delay) {
  const std::lock_guard lock(parts_->mutex);
  parts_->fault = fault;
  parts_->delay = delay;
  parts_->failures = 0;
}

std::size_t FaultyDisk::failures() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->failures;
}

void FaultyDisk::lose_power(double chance, std::uint64_t seed) {
  mend();
  const std::lock_guard lock(parts_->mutex);
  std::mt19937_64 random(seed);
  for (auto& [name, image] : parts_->images) {
    for (const Edit& edit : image.unsynced) {
      if (std::bernoulli_distribution(chance)(random)) edit.apply_to(image.synced);
    }
    image.unsynced.clear();
    write_file(name, image.synced);
  }
}

std::ostream& operator<<(std::ostream& out, Fault fault) {
  constexpr std::array kNames{"none", "write", "full", "sync", "forgetful_sync", "halt"};
  return out << kNames.at(static_cast<std::size_t>(fault));
}

}  // namespace baize::store
