#include "store/sqlite/buffered_log.hpp"

#include <sqlite3.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "base/units.hpp"

namespace baize::store::sqlite {
namespace {

// The default VFS takes less than 128 KiB in one write, and SQLite's largest page is 64 KiB.
constexpr std::size_t kBufferBytes = 120 * kKibibyte;
using Buffer = std::array<char, kBufferBytes>;

// SQLite provides the memory for this, and for the default VFS's file directly after it.
struct LogFile : sqlite3_file {
  std::unique_ptr<Buffer> buffer;
  // The first `size` bytes of the buffer belong at `offset` in the file.
  std::size_t size = 0;
  sqlite3_int64 offset = 0;

  static LogFile& of(sqlite3_file* file) { return *static_cast<LogFile*>(file); }
  sqlite3_file* real() { return reinterpret_cast<sqlite3_file*>(this + 1); }

  // If this fails, the bytes are dropped, and the transaction that wrote them is rolled back.
  int flush() {
    if (size == 0) return SQLITE_OK;
    const auto bytes = static_cast<int>(std::exchange(size, 0));
    return real()->pMethods->xWrite(real(), buffer->data(), bytes, offset);
  }
};

// These two call a method of the real file.
template <auto Method, typename... Arguments>
int pass_on(sqlite3_file* file, Arguments... arguments) {
  sqlite3_file* real = LogFile::of(file).real();
  return (real->pMethods->*Method)(real, arguments...);
}

template <auto Method, typename... Arguments>
int flush_and_pass_on(sqlite3_file* file, Arguments... arguments) {
  const int code = LogFile::of(file).flush();
  return code != SQLITE_OK ? code : pass_on<Method>(file, arguments...);
}

int write_log(sqlite3_file* file, const void* bytes, int count, sqlite3_int64 offset) {
  LogFile& log = LogFile::of(file);
  const auto size = static_cast<std::size_t>(count);
  if (!log.buffer) log.buffer.reset(new (std::nothrow) Buffer);
  if (!log.buffer || size > kBufferBytes) return SQLITE_IOERR_NOMEM;
  const bool follows = offset == log.offset + static_cast<sqlite3_int64>(log.size);
  if (!follows || log.size + size > kBufferBytes) {
    if (const int code = log.flush(); code != SQLITE_OK) return code;
    log.offset = offset;
  }
  std::memcpy(&(*log.buffer)[log.size], bytes, size);
  log.size += size;
  return SQLITE_OK;
}

int close_log(sqlite3_file* file) {
  const int flushed = LogFile::of(file).flush();
  const int closed = pass_on<&sqlite3_io_methods::xClose>(file);
  LogFile::of(file).~LogFile();
  return flushed != SQLITE_OK ? flushed : closed;
}

// A log needs only the methods of the first version.
const sqlite3_io_methods kLogMethods = [] {
  using Methods = sqlite3_io_methods;
  Methods methods{};
  methods.iVersion = 1;
  methods.xClose = close_log;
  methods.xWrite = write_log;
  methods.xRead = flush_and_pass_on<&Methods::xRead>;
  methods.xTruncate = flush_and_pass_on<&Methods::xTruncate>;
  methods.xSync = flush_and_pass_on<&Methods::xSync>;
  methods.xFileSize = flush_and_pass_on<&Methods::xFileSize>;
  methods.xLock = pass_on<&Methods::xLock>;
  methods.xUnlock = pass_on<&Methods::xUnlock>;
  methods.xCheckReservedLock = pass_on<&Methods::xCheckReservedLock>;
  methods.xFileControl = pass_on<&Methods::xFileControl>;
  methods.xSectorSize = pass_on<&Methods::xSectorSize>;
  methods.xDeviceCharacteristics = pass_on<&Methods::xDeviceCharacteristics>;
  return methods;
}();

}  // namespace

// This is a copy of the default VFS, with another way to open files.
struct BufferedLogVfs::Parts : sqlite3_vfs {
  explicit Parts(sqlite3_vfs* its_real) : sqlite3_vfs(*its_real), real(its_real) {
    szOsFile += sizeof(LogFile);
    zName = name.c_str();
    xOpen = open;
  }

  static int open(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* given) {
    sqlite3_vfs* real = static_cast<Parts*>(vfs)->real;
    if ((flags & SQLITE_OPEN_WAL) == 0) {
      const int code = real->xOpen(real, path, file, flags, given);
      // This is SQLite's default. Without it, a commit goes on writing after its sync.
      int is_on = 1;
      if (code == SQLITE_OK)
        file->pMethods->xFileControl(file, SQLITE_FCNTL_POWERSAFE_OVERWRITE, &is_on);
      return code;
    }
    auto* log = new (file) LogFile();
    const int code = real->xOpen(real, path, log->real(), flags, given);
    // SQLite closes a file exactly if it has methods, even if it failed to open.
    if (log->real()->pMethods != nullptr) log->pMethods = &kLogMethods;
    return code;
  }

  sqlite3_vfs* const real;
  const std::string name = "baize-" + std::to_string(reinterpret_cast<std::uintptr_t>(this));
};

BufferedLogVfs::BufferedLogVfs() : parts_(std::make_unique<Parts>(sqlite3_vfs_find(nullptr))) {
  sqlite3_vfs_register(parts_.get(), 0);
}

BufferedLogVfs::~BufferedLogVfs() { sqlite3_vfs_unregister(parts_.get()); }

const char* BufferedLogVfs::name() const { return parts_->zName; }

}  // namespace baize::store::sqlite
