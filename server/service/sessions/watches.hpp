#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "service/limits.hpp"
#include "service/observer.hpp"
#include "service/stream/publisher.hpp"
#include "service/tables/batches.hpp"

namespace baize::service {

// The watches of one session. Each is a cursor into bytes that all watchers share, so a client that
// stalls holds no queue. Use it on the session's strand alone.
class Watches {
 public:
  // Asks a table for a new snapshot. The event that answers must carry the ticket.
  using Ask = std::function<void(const std::string& table, WatchOptions options, Ticket ticket)>;

  Watches(const Limits& limits, std::shared_ptr<Observer> observer, Ask ask)
      : limits_(limits), observer_(std::move(observer)), ask_(std::move(ask)) {}
  ~Watches() { observer_->watches_changed(-static_cast<int>(watches_.size())); }
  Watches(const Watches&) = delete;
  Watches& operator=(const Watches&) = delete;

  // Makes room for a Watch request, or throws Refused.
  void reserve(const std::string& table);

  // Gives a message for the client if a watch ends that it has not asked to end.
  std::optional<v1::ServerMessage> apply(WatchEvent& event);

  // Appends what there is to send, as History::read does.
  void read(std::string& out, std::size_t enough_bytes, Slice& large);

  // Tells whether a watch has fallen off its history more often than the limit allows.
  bool is_too_slow() const { return is_too_slow_; }
  // Gives the tables of the watches that are running or have been asked for.
  std::vector<std::string> tables() const;

 private:
  struct Watch {
    std::string table;
    // The table has yet to answer this many Watch requests.
    std::size_t requested = 0;
    // This is set while the watch waits for a new snapshot.
    Ticket ticket = kNoTicket;
    // This says where the watch reads next. Its history is null unless the watch is running.
    WatchStart position;
    std::size_t next_part = 0;
    bool has_caught_up = false;
    // The watch has fallen off the history this often since it last caught up.
    std::size_t laps = 0;

    void stop() {
      ticket = kNoTicket;
      position = {};
    }
    bool is_over() const { return requested == 0 && ticket == kNoTicket && !position.history; }
  };

  Watch* find(const std::string& table);
  void read_one(Watch& watch, std::string& out, std::size_t enough_bytes, Slice& large);
  void start_over(Watch& watch, bool was_lapped);
  void forget_ended();

  const Limits& limits_;
  const std::shared_ptr<Observer> observer_;
  const Ask ask_;
  std::vector<Watch> watches_;
  // The watches are read in turn, so that a busy table does not starve the others.
  std::size_t turn_ = 0;
  std::uint64_t last_ticket_ = 0;
  bool is_too_slow_ = false;
};

}  // namespace baize::service
