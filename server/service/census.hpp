#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>

namespace baize::service {

// Counts the tables that exist or are being created, to bound their number. Any thread may call it.
//
// A lone server knows them all by name. A node of a cluster knows only the store's last count, and
// what it has created and deleted since.
class Census {
 public:
  // Gives false, and adds nothing, if that would make more than `most`.
  bool add(const std::string& name, std::size_t most) {
    const std::lock_guard lock(mutex_);
    if (count_.value_or(names_.size()) >= most && !names_.contains(name)) return false;
    if (count_) {
      ++*count_;
    } else {
      names_.insert(name);
    }
    return true;
  }

  void remove(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (count_ && *count_ > 0) --*count_;
    names_.erase(name);
  }

  // Takes in what the store says of one name.
  void correct(const std::string& name, bool exists) {
    const std::lock_guard lock(mutex_);
    if (exists && !count_) {
      names_.insert(name);
    } else {
      names_.erase(name);
    }
  }

  // Takes in what a cluster's store says of all.
  void recount(std::size_t count) {
    const std::lock_guard lock(mutex_);
    count_ = count;
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return count_.value_or(names_.size());
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> names_;
  std::optional<std::size_t> count_;
};

}  // namespace baize::service
