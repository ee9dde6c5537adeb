#pragma once

#include <memory>

namespace baize::store::sqlite {

// SQLite writes each page to its log with two system calls, which cost more than all the rest of a
// commit. This is a VFS, or layer between SQLite and its files, that joins those writes into a few
// large ones. It leaves everything else to the default VFS.
//
// A write waits in memory only until the log is next synced, read, measured, cut or closed, and
// that call reports its failure. That is safe for a connection which is the file's only writer, has
// `synchronous` at FULL, and rolls back after any error. Other connections then look at a commit's
// pages only after its sync.
class BufferedLogVfs {
 public:
  BufferedLogVfs();
  // The connection must have been closed.
  ~BufferedLogVfs();
  BufferedLogVfs(const BufferedLogVfs&) = delete;
  BufferedLogVfs& operator=(const BufferedLogVfs&) = delete;

  // It is registered under this name, which no other has.
  const char* name() const;

 private:
  struct Parts;

  const std::unique_ptr<Parts> parts_;
};

}  // namespace baize::store::sqlite
