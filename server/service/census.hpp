#pragma once

#include <cstddef>
#include <limits>
#include <mutex>
#include <string>
#include <unordered_set>

namespace baize::service {

// The names of the tables that exist or are being created, to bound their number. Any thread may
// call it.
class Census {
 public:
  // Gives false, and adds nothing, if that would make more than `most`.
  bool add(const std::string& name, std::size_t most = std::numeric_limits<std::size_t>::max()) {
    const std::lock_guard lock(mutex_);
    if (names_.size() >= most && !names_.contains(name)) return false;
    names_.insert(name);
    return true;
  }

  void remove(const std::string& name) {
    const std::lock_guard lock(mutex_);
    names_.erase(name);
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return names_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> names_;
};

}  // namespace baize::service
