#include "net/connection_registry.hpp"

#include <utility>

#include "base/assert.hpp"

namespace baize::net {

bool ConnectionRegistry::has_spare_socket() const { return size() < capacity_ + kSpareSockets; }

ConnectionRegistry::Registration ConnectionRegistry::add() {
  const std::lock_guard lock(mutex_);
  const Registration registration{++last_number_,
                                  counted_ >= capacity_ && !evict_first(unadmitted_)};
  open_[registration.number].is_counted = !registration.is_over_limit;
  if (registration.is_over_limit) {
    if (over_limit_.size() >= kSpareSockets / 2) evict_first(over_limit_);
    over_limit_.insert(registration.number);
  } else {
    ++counted_;
    unadmitted_.insert(registration.number);
  }
  BAIZE_ASSERT(counted_ <= capacity_);
  return registration;
}

void ConnectionRegistry::subscribe(Registration registration, Notify notify) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entry_of(registration.number);
  entry.notify = std::move(notify);
  if (entry.is_evicted) entry.notify(Notice::kEvict);
  if (is_stopping_) entry.notify(Notice::kStop);
}

void ConnectionRegistry::admit(Registration registration) {
  const std::lock_guard lock(mutex_);
  unadmitted_.erase(registration.number);
}

void ConnectionRegistry::dismiss(Registration registration) {
  const std::lock_guard lock(mutex_);
  if (entry_of(registration.number).is_counted) unadmitted_.insert(registration.number);
}

void ConnectionRegistry::remove(Registration registration) {
  const std::lock_guard lock(mutex_);
  if (entry_of(registration.number).is_counted) --counted_;
  open_.erase(registration.number);
  unadmitted_.erase(registration.number);
  over_limit_.erase(registration.number);
  if (open_.empty()) emptied_.notify_all();
}

bool ConnectionRegistry::evict_oldest() {
  const std::lock_guard lock(mutex_);
  return evict_first(over_limit_) || evict_first(unadmitted_);
}

ConnectionRegistry::Entry& ConnectionRegistry::entry_of(std::uint64_t number) {
  const auto found = open_.find(number);
  BAIZE_ASSERT(found != open_.end());
  return found->second;
}

bool ConnectionRegistry::evict_first(std::set<std::uint64_t>& numbers) {
  if (numbers.empty()) return false;
  Entry& entry = entry_of(*numbers.begin());
  numbers.erase(numbers.begin());
  if (std::exchange(entry.is_counted, false)) --counted_;
  entry.is_evicted = true;
  if (entry.notify) entry.notify(Notice::kEvict);
  return true;
}

std::size_t ConnectionRegistry::stop_all(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  is_stopping_ = true;
  for (const auto& [number, entry] : open_) {
    if (entry.notify) entry.notify(Notice::kStop);
  }
  emptied_.wait_for(lock, timeout, [this] { return open_.empty(); });
  return open_.size();
}

std::size_t ConnectionRegistry::size() const {
  const std::lock_guard lock(mutex_);
  return open_.size();
}

bool ConnectionRegistry::is_stopping() const {
  const std::lock_guard lock(mutex_);
  return is_stopping_;
}

std::string ConnectionRegistry::why_full() const {
  return "the limit is " + std::to_string(capacity_) + " connections, and the server is full";
}

}  // namespace baize::net
