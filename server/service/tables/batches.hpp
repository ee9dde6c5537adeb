#pragma once

// What passes between a session's strand and a table's: requests one way, and replies the other.

#include <google/protobuf/arena.h>
#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "baize/v1/baize.pb.h"
#include "records/queries.hpp"
#include "service/grant.hpp"
#include "service/observer.hpp"
#include "service/stream/publisher.hpp"
#include "service/stream/watchers.hpp"
#include "service/token_bucket.hpp"

namespace baize::service {

// A watch that has fallen behind asks its table for a new snapshot by itself. The ticket tells the
// answer to that from the answers to the client's own requests, whose ticket is kNoTicket.
enum class Ticket : std::uint64_t {};
inline constexpr Ticket kNoTicket{0};

// Tells a session what has become of its watch on a table.
struct WatchEvent {
  enum class Kind : std::uint8_t { kStarted, kRefused, kEnded };

  Kind kind = Kind::kStarted;
  std::string table;
  Ticket ticket = kNoTicket;
  // The first of these is set if the watch has started, and the second if it was refused.
  WatchStart start;
  v1::Refusal refusal;
};

// Roughly the most memory that requests and their replies can take on the server.
struct Weight {
  std::size_t request_bytes = 0;
  std::size_t reply_bytes = 0;

  std::size_t total() const { return request_bytes + reply_bytes; }
  void operator+=(const Weight& other) {
    request_bytes += other.request_bytes;
    reply_bytes += other.reply_bytes;
  }
  void operator-=(const Weight& other) {
    request_bytes -= other.request_bytes;
    reply_bytes -= other.reply_bytes;
  }
};

// Encoded replies for one session.
struct ReplyBatch {
  std::string frames;
  // These say how many requests the replies answer, and what those weigh together.
  std::size_t requests = 0;
  Weight weight;
  // The event, if there is one, takes effect after the frames.
  std::shared_ptr<WatchEvent> event;
  // This is when the first of the requests was read.
  Observer::Moment since;
};

// The way back to a session. Any thread may call it, even after the session has ended.
class ReplyChannel : public Subscriber {
 public:
  virtual void deliver(ReplyBatch replies) = 0;

  // None of a session's requests may run once it is cut off. For example, its client may have moved
  // on to another connection, and been told there that a command was refused for good.
  virtual bool is_cut_off() const = 0;
  virtual v1::Refusal why_cut_off() const = 0;
};

// Reads documents, and adds what they hold to a reply. Throws table::Refused or store::Failure.
using FinishReply = std::function<void(const records::ReadDocuments&, WorkMeter&, v1::Reply&)>;

// A reply that a table has begun, and has left to the DocumentReader.
struct DeferredReply {
  v1::Reply reply;
  FinishReply finish;
};

// Requests from one session for one table, in the order in which they were sent.
struct RequestBatch {
  struct Item {
    const v1::Request* request;
    // This is set for a command with a key. See codec::fingerprint.
    std::uint64_t fingerprint;
    Weight weight;
    // A request with a ticket gets a WatchEvent and no reply.
    Ticket ticket;
  };

  std::shared_ptr<ReplyChannel> from;
  std::shared_ptr<const Grant> grant;
  // The requests' work is charged to this budget. It is null for a dealer.
  std::shared_ptr<TokenBucket> budget;
  // This is when the requests were read.
  Observer::Moment since;
  // The arena owns the requests.
  std::shared_ptr<google::protobuf::Arena> arena;
  boost::container::small_vector<Item, 1> items;
  // This is set only on the way from a table to the DocumentReader.
  std::shared_ptr<const DeferredReply> deferred{};
};

// One request, together with the batch that says who sent it.
struct QueuedRequest {
  const RequestBatch& batch;
  const RequestBatch::Item& item;
};

}  // namespace baize::service
