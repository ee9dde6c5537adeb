#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>

namespace baize::net {

// The open sockets of both ports: it counts them, and decides who must leave. A connection is a
// stranger until it is admitted, and strangers give way to newcomers, oldest first. Any thread may
// call it.
class Roster {
 public:
  // Sockets beyond the capacity: those that are being turned away, and those that are closing.
  static constexpr std::size_t kSpareSockets = 16;

  struct Ticket {
    std::uint64_t number = 0;
    // The server is full of admitted clients. The holder is to say so, and close.
    bool is_surplus = false;
  };

  enum class Notice : std::uint8_t {
    // The server is stopping: finish what was accepted.
    kStop,
    // The socket is needed: close now.
    kEvict,
  };
  // It must not call the roster.
  using Notify = std::function<void(Notice)>;

  explicit Roster(std::size_t capacity) : capacity_(capacity) {}

  // While this is false, accept nobody. It is soon true again.
  bool has_spare_socket() const;
  Ticket enter();
  // Replaces the ticket's earlier `notify`, and repeats the notices that it has had.
  void follow(Ticket ticket, Notify notify);
  void admit(Ticket ticket);
  void leave(Ticket ticket);

  // Gives false if all are admitted.
  bool evict_oldest();
  // Asks all to leave and waits for that. Gives how many are left when time is up.
  std::size_t dismiss_all(std::chrono::milliseconds patience);

  std::size_t size() const;
  bool is_stopping() const;
  std::size_t capacity() const { return capacity_; }
  // What to tell a client for whom there is no room.
  std::string why_full() const;

 private:
  struct Entry {
    Notify notify;
    bool is_seated = false;
    bool is_evicted = false;
  };

  bool evict_first(std::set<std::uint64_t>& numbers);

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable emptied_;
  std::unordered_map<std::uint64_t, Entry> open_;
  std::set<std::uint64_t> strangers_;
  std::set<std::uint64_t> surplus_;
  std::size_t seated_ = 0;
  std::uint64_t last_number_ = 0;
  bool is_stopping_ = false;
};

}  // namespace baize::net
