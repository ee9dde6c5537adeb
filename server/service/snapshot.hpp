#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/history.hpp"
#include "table/table.hpp"

namespace baize::service {

// A table as it stood, encoded once as SnapshotPart frames for all the watchers that need it. Any
// thread may read it.
class Snapshot {
 public:
  Snapshot(const std::string& name, std::uint64_t epoch, const table::Table& table,
           bool includes_covered, const Limits& limits);

  std::uint64_t sequence() const { return sequence_; }
  bool includes_covered() const { return includes_covered_; }
  std::size_t parts() const { return count_; }

  // Has no owner once the snapshot is withdrawn.
  Slice part(std::size_t index) const;

  // Frees the memory that slow readers would otherwise hold.
  void withdraw();

 private:
  std::uint64_t sequence_;
  bool includes_covered_;
  std::size_t count_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const std::string>> parts_;
};

}  // namespace baize::service
