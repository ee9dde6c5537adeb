#pragma once

#include <google/protobuf/arena.h>
#include <boost/container/flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"
#include "service/sessions/admission.hpp"
#include "service/sessions/reply_buffer.hpp"
#include "service/sessions/service.hpp"
#include "service/sessions/watches.hpp"
#include "service/tables/batches.hpp"

namespace baize::service {

// The requests that a session takes from one read of its socket. They share an arena, and those
// for one table go to it in one batch.
struct ReadRequests {
  std::shared_ptr<google::protobuf::Arena> arena;
  // These two say when the read was.
  Milliseconds steady_time;
  Observer::Moment since;
  // The batch for the empty name, which no table has, holds the requests to list tables.
  // Most reads are for one table, which then takes no allocation.
  boost::container::small_flat_map<std::string_view, RequestBatch, 1> by_table{};
};

// Makes the refusal for a request that its subject's rate limit does not allow.
v1::Refusal over_rate_limit(const Limits& limits);

// Makes an arena for the requests that are parsed from this many bytes.
std::shared_ptr<google::protobuf::Arena> make_arena(std::size_t input_bytes);

// Checks the requests of an admitted session, and sends each to the part of the service that
// answers it. Use it on the session's strand alone.
class Router {
 public:
  // All of these belong to the session, and outlive the router.
  Router(Service& service, Admission& admission, std::shared_ptr<ReplyChannel> channel,
         ReplyBuffer& replies, Watches& watches)
      : service_(service),
        admission_(admission),
        channel_(std::move(channel)),
        replies_(replies),
        watches_(watches) {}

  // Sees to it that the request gets exactly one reply. A request for a table waits in `read` until
  // `submit` is called. This gives false if the request was refused as over the rate limit.
  bool take(v1::Request& request, std::size_t frame_bytes, ReadRequests& read);
  // Does the same for a request that has been counted against the rate limit already.
  void take_within_rate(v1::Request& request, std::size_t frame_bytes, ReadRequests& read);
  void submit(ReadRequests& read);

  // Asks a table for a new snapshot on behalf of a watch that has fallen behind.
  void ask_for_snapshot(const std::string& table, WatchOptions options, Ticket ticket);

 private:
  Weight expect_reply(const v1::Request& request, std::size_t frame_bytes);
  void route(v1::Request& request, const Weight& weight, ReadRequests& read);
  void add_to_batch(std::string_view table, const RequestBatch::Item& item, ReadRequests& read);
  void weigh_arena(RequestBatch& batch, std::size_t batches);
  void refuse(std::uint64_t id, const v1::Refusal& refusal, const Weight& weight);

  Service& service_;
  Admission& admission_;
  const std::shared_ptr<ReplyChannel> channel_;
  ReplyBuffer& replies_;
  Watches& watches_;
};

}  // namespace baize::service
