#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ostream>

namespace baize::store {

enum class Fault {
  kNone,
  // A write stops half way, with an I/O error or for lack of space.
  kWrite,
  kFull,
  // A sync fails, and a later one may still save its data.
  kSync,
  // A sync fails, and its data can be read but is never saved, as on Linux.
  kForgetfulSync,
  // Nothing is written, synced or deleted: the process or the machine has stopped.
  kHalt,
};

std::ostream& operator<<(std::ostream& out, Fault fault);

// SQLite's default VFS for as long as it lives. It uses real files, and remembers what each held
// when it was last synced. Any thread may call it.
class FaultyDisk {
 public:
  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // Lets `delay` more writes and syncs pass, and then has the fault until the next call.
  void fail(Fault fault, std::size_t delay = 0);
  void mend() { fail(Fault::kNone); }
  // How many operations have failed since then.
  std::size_t failures() const;

  // Puts the files, which must be closed, back to their last sync, and mends the disk. Each write
  // since then has reached the disk by itself with this chance.
  void lose_power(double chance = 0, std::uint64_t seed = 0);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace baize::store
