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

// Counts the open sockets of all ports, enforces the limit on connections, and tells connections
// when to close. Any thread may call it.
//
// A connection is admitted once its token has been accepted, in a hello or in an HTTP request. When
// the server is full, a new connection evicts the oldest one that is not admitted, so idle sockets
// cannot keep clients out. If all are admitted, the new one is over the limit.
class ConnectionRegistry {
 public:
  // How many sockets may be open beyond the capacity: those that are over the limit, and those that
  // have been evicted but have not closed yet.
  static constexpr std::size_t kSpareSockets = 16;

  struct Registration {
    std::uint64_t number = 0;
    // The server is full of admitted clients. The connection must tell its client so, and close.
    bool is_over_limit = false;
  };

  enum class Notice : std::uint8_t {
    // The server is stopping. The connection should answer what it has accepted, and then close.
    kStop,
    // The socket is needed for another client. The connection should close now.
    kEvict,
  };
  // The callback runs on any thread with the registry's mutex held, so it must not call the
  // registry.
  using Notify = std::function<void(Notice)>;

  explicit ConnectionRegistry(std::size_t capacity) : capacity_(capacity) {}

  // Listeners must accept no client while this is false. Evicted connections soon make it true
  // again.
  bool has_spare_socket() const;
  // Registers a new connection, which may evict another.
  Registration add();
  // Sends the connection's notices to `notify` from now on, starting with any that it has had
  // already.
  void subscribe(Registration registration, Notify notify);
  // Protects the connection from eviction.
  void admit(Registration registration);
  // Takes that protection away again.
  void dismiss(Registration registration);
  // Call this exactly once for each registration, when its socket has closed.
  void remove(Registration registration);

  // Evicts the oldest connection that is over the limit, or else the oldest that is not admitted.
  // Returns false if there is neither.
  bool evict_oldest();
  // Sends kStop to every connection, and waits for all to close. Returns how many are still open
  // after `timeout`.
  std::size_t stop_all(std::chrono::milliseconds timeout);

  std::size_t size() const;
  bool is_stopping() const;
  std::size_t capacity() const { return capacity_; }
  // The message for a client for whom there is no room.
  std::string why_full() const;

 private:
  struct Entry {
    Notify notify;
    // Whether the connection counts against the capacity.
    bool is_counted = false;
    bool is_evicted = false;
  };

  Entry& entry_of(std::uint64_t number);
  bool evict_first(std::set<std::uint64_t>& numbers);

  const std::size_t capacity_;

  // Guards every member below. The private methods must be called with it held.
  mutable std::mutex mutex_;
  // Notified when `open_` becomes empty.
  std::condition_variable emptied_;
  std::unordered_map<std::uint64_t, Entry> open_;
  // The numbers of the connections that can be evicted. Numbers rise, so the oldest comes first.
  std::set<std::uint64_t> unadmitted_;
  std::set<std::uint64_t> over_limit_;
  // How many entries count against the capacity.
  std::size_t counted_ = 0;
  std::uint64_t last_number_ = 0;
  bool is_stopping_ = false;
};

}  // namespace baize::net
