#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "service/mail.hpp"
#include "table/limits.hpp"

namespace baize::service {

// A connection's side of its watches. Each is a cursor into shared bytes, so a reader that stalls
// holds no queue.
class Watches {
 public:
  // Calls on a table for a new snapshot, whose news must carry the ticket.
  using Ask =
      std::function<void(const std::string& table, bool include_covered, std::uint64_t ticket)>;

  Watches(const Limits& limits, std::shared_ptr<Observer> observer, Ask ask)
      : limits_(limits), observer_(std::move(observer)), ask_(std::move(ask)) {}
  ~Watches() { observer_->watches_changed(-static_cast<int>(watches_.size())); }
  Watches(const Watches&) = delete;
  Watches& operator=(const Watches&) = delete;

  // Makes room for a Watch request, or throws Refused.
  void reserve(const std::string& table);

  // Appends to `frames` if a watch ends without having been asked to.
  void hear(WatchNews& news, std::string& frames);

  // Appends what there is to send, as History::read does.
  void read(std::string& out, std::size_t enough_bytes, Slice& large);

  // A watch has been lapped more often than the limit allows.
  bool is_too_slow() const { return is_too_slow_; }
  // Of the watches that are running or asked for.
  std::vector<std::string> tables() const;

 private:
  struct Watch {
    std::string table;
    // Watch requests that the table has not answered yet.
    std::size_t requested = 0;
    // Not 0 while it waits for a new snapshot.
    std::uint64_t ticket = 0;
    bool includes_covered = false;
    std::shared_ptr<Subscription> subscription;
    // Null unless it is running.
    std::shared_ptr<const History> history;
    std::uint64_t cursor = 0;
    std::shared_ptr<Snapshot> snapshot;
    std::size_t next_part = 0;
    bool has_caught_up = false;
    std::size_t laps = 0;

    void stop();
    bool is_over() const { return requested == 0 && ticket == 0 && !history; }
  };

  Watch* find(const std::string& table);
  void read_one(Watch& watch, std::string& out, std::size_t enough_bytes, Slice& large);
  void start_over(Watch& watch, bool was_lapped);
  void forget_ended();

  const Limits& limits_;
  std::shared_ptr<Observer> observer_;
  Ask ask_;
  std::vector<Watch> watches_;
  // Whose turn it is, so that a busy table does not starve the others.
  std::size_t turn_ = 0;
  std::uint64_t last_ticket_ = 0;
  bool is_too_slow_ = false;
};

}  // namespace baize::service
