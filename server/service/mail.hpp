#pragma once

// What passes between a connection's strand and a table's.

#include <google/protobuf/arena.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "service/access.hpp"
#include "service/history.hpp"
#include "service/observer.hpp"
#include "service/snapshot.hpp"

namespace baize::service {

class Mailbox;

// A table wakes the mailbox after each update, for as long as the watch holds this.
struct Subscription {
  // Weak, because a subscription waits in its own mailbox until that is opened, which may be never.
  std::weak_ptr<Mailbox> mailbox;
};

// What becomes of a connection's watch on a table.
struct WatchNews {
  enum class Kind : std::uint8_t { kStarted, kNotStarted, kEnded };

  Kind kind = Kind::kStarted;
  std::string table;
  // Not 0 if this answers a watch's own call for a new snapshot, and not a request.
  std::uint64_t ticket = 0;

  // Why it was not started.
  v1::Refusal refusal;

  // How it starts: with the snapshot, if there is one, then the updates after the cursor.
  bool includes_covered = false;
  std::shared_ptr<Snapshot> snapshot;
  std::shared_ptr<const History> history;
  std::uint64_t cursor = 0;
  std::shared_ptr<Subscription> subscription;
};

// Replies for one connection.
struct Delivery {
  std::string frames;
  // The requests that they answer, and the sum of their weights.
  std::size_t requests = 0;
  std::size_t weight = 0;
  // Takes effect after the frames.
  std::shared_ptr<WatchNews> news;
  // When the first of the requests was read.
  Observer::Moment since;
};

// The way to a connection. Any thread may call it, even after the connection has gone.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  virtual void deliver(Delivery delivery) = 0;
  // A history that it watches has grown.
  virtual void wake() = 0;

  // Its client has moved on, and may have been told that a command was refused. From here on none
  // of this connection's commands may run.
  virtual void supersede() = 0;
  // The same, when the client may have moved on to another node. It is free to come back.
  virtual void expel() = 0;
  virtual bool is_superseded() const = 0;
  virtual v1::Refusal why_superseded() const = 0;
};

// Requests from one connection for one table, in order.
struct Submission {
  struct Item {
    const v1::Request* request;
    std::uint64_t fingerprint;
    std::size_t weight;
    // See WatchNews. A request with a ticket gets no reply.
    std::uint64_t ticket;
  };

  std::shared_ptr<Mailbox> from;
  std::shared_ptr<const Grant> grant;
  Observer::Moment since;
  // Owns the requests.
  std::shared_ptr<google::protobuf::Arena> arena;
  std::vector<Item> items;
};

}  // namespace baize::service
