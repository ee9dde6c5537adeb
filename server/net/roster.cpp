#include "net/roster.hpp"

#include <utility>

namespace baize::net {

bool Roster::has_spare_socket() const { return size() < capacity_ + kSpareSockets; }

Roster::Ticket Roster::enter() {
  const std::lock_guard lock(mutex_);
  const Ticket ticket{++last_number_, seated_ >= capacity_ && !evict_first(strangers_)};
  open_[ticket.number].is_seated = !ticket.is_surplus;
  if (ticket.is_surplus) {
    if (surplus_.size() >= kSpareSockets / 2) evict_first(surplus_);
    surplus_.insert(ticket.number);
  } else {
    ++seated_;
    strangers_.insert(ticket.number);
  }
  return ticket;
}

void Roster::follow(Ticket ticket, Notify notify) {
  const std::lock_guard lock(mutex_);
  Entry& entry = open_.at(ticket.number);
  entry.notify = std::move(notify);
  if (entry.is_evicted) entry.notify(Notice::kEvict);
  if (is_stopping_) entry.notify(Notice::kStop);
}

void Roster::admit(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  strangers_.erase(ticket.number);
}

void Roster::leave(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  if (open_.at(ticket.number).is_seated) --seated_;
  open_.erase(ticket.number);
  strangers_.erase(ticket.number);
  surplus_.erase(ticket.number);
  if (open_.empty()) emptied_.notify_all();
}

bool Roster::evict_oldest() {
  const std::lock_guard lock(mutex_);
  return evict_first(surplus_) || evict_first(strangers_);
}

bool Roster::evict_first(std::set<std::uint64_t>& numbers) {
  if (numbers.empty()) return false;
  Entry& entry = open_.at(*numbers.begin());
  numbers.erase(numbers.begin());
  if (std::exchange(entry.is_seated, false)) --seated_;
  entry.is_evicted = true;
  if (entry.notify) entry.notify(Notice::kEvict);
  return true;
}

std::size_t Roster::dismiss_all(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  is_stopping_ = true;
  for (const auto& [number, entry] : open_) {
    if (entry.notify) entry.notify(Notice::kStop);
  }
  emptied_.wait_for(lock, patience, [this] { return open_.empty(); });
  return open_.size();
}

std::size_t Roster::size() const {
  const std::lock_guard lock(mutex_);
  return open_.size();
}

bool Roster::is_stopping() const {
  const std::lock_guard lock(mutex_);
  return is_stopping_;
}

std::string Roster::why_full() const {
  return "the limit is " + std::to_string(capacity_) + " connections, and the server is full";
}

}  // namespace baize::net
