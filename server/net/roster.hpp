#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "service/runtime.hpp"

namespace baize::net {

// The open connections, so that they can be counted and asked to leave. Any thread may call it.
class Roster {
 public:
  using Ticket = std::uint64_t;

  // `dismiss` asks the connection to close soon. It must not call the roster.
  Ticket add(service::Task dismiss) {
    const std::lock_guard lock(mutex_);
    if (is_dismissing_) dismiss();
    open_.emplace(++last_ticket_, std::move(dismiss));
    return last_ticket_;
  }

  void remove(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    open_.erase(ticket);
    if (open_.empty()) emptied_.notify_all();
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return open_.size();
  }

  // Asks all to leave and waits for that. Gives how many are left when time is up.
  std::size_t dismiss_all(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    is_dismissing_ = true;
    for (const auto& connection : open_) connection.second();
    emptied_.wait_for(lock, patience, [this] { return open_.empty(); });
    return open_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable emptied_;
  std::unordered_map<Ticket, service::Task> open_;
  Ticket last_ticket_ = 0;
  bool is_dismissing_ = false;
};

}  // namespace baize::net
