#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "baize/client/options.hpp"
#include "baize/client/result.hpp"
#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"
#include "pace.hpp"

namespace baize::client::detail {

// Carries each request from the queue to its one result, across retries and connections.
//
// A request keeps its id, which counts from 1, through every attempt. The id is also the counter of
// its key, so the order of ids is the order of sending, of deadlines and of counters.
class Pipeline {
 public:
  Pipeline(const Options& options, const Random& random);

  // Returns the request's id, which its result's reply carries.
  std::uint64_t add(v1::Request request, ResultHandler on_result);
  void refuse(v1::Refusal reason, ResultHandler on_result);
  // For a watch or unwatch: never sends it again, and drops its handler unless it has ended.
  void cancel(std::uint64_t id);
  // Holds the request's table back for the pause that follows so many failures.
  void delay(std::uint64_t id, unsigned failures, Time now);

  // Names this client in its keys and its hellos.
  [[nodiscard]] const std::string& name() const { return name_; }
  void connected(const v1::Welcome& welcome);
  void disconnected(const v1::Refusal& reason);
  // Ends every request, now and from here on.
  void close(const v1::Refusal& reason);
  [[nodiscard]] const std::optional<v1::Refusal>& closed() const { return closed_; }

  void on_reply(v1::Reply reply, Time now);
  void start_timeouts(Time now);
  // Ends the requests whose time is up.
  void expire(Time now);
  // Appends the requests that may go now.
  void write(std::string& output, Time now);
  [[nodiscard]] Time next_work(const std::string& output) const;

  // Results wait here so that no handler runs while the pipeline is half changed.
  [[nodiscard]] std::size_t results() const { return results_.size(); }
  void deliver_result();
  [[nodiscard]] std::size_t unfinished() const { return unfinished_; }

 private:
  // The unfinished requests of one table.
  struct Lane {
    std::set<std::uint64_t> ids;
    std::size_t in_flight = 0;
    // After a retryable refusal the lane is stalled. Once all its replies are in and the pause is
    // over, it sends its oldest request alone, so that none overtakes it.
    unsigned failures = 0;
    Time retry_at{};
    std::uint64_t probe = 0;
  };

  struct Entry {
    v1::Request request;
    ResultHandler on_result;
    Lane* lane = nullptr;
    Time deadline = kNever;
    // When the oldest copy that may have been applied was sent.
    Time sent_at{};
    Duration key_life{};
    bool own_key = false;
    bool in_flight = false;
    // A copy that is no longer in flight may have been applied.
    bool in_doubt = false;
    std::optional<v1::Refusal> last_refusal{};
  };
  using Entries = std::map<std::uint64_t, Entry>;

  struct Ended {
    ResultHandler on_result;
    Result result;
    bool counted = true;
  };

  [[nodiscard]] bool has_room(const std::string& output) const;
  void transmit(Entries::iterator place, std::string& output, Time now);
  void stall(Entry& entry, Time now);
  void resume(const Entry& entry);
  void give_up(Entries::iterator place, Outcome if_not_in_doubt, v1::Refusal reason);
  void time_out(Entries::iterator place);
  void finish(Entries::iterator place, Outcome outcome, v1::Reply reply);
  void erase(Entries::iterator place);

  const Options& options_;
  const Random& random_;
  std::string name_;

  std::uint64_t next_id_ = 1;
  std::uint64_t first_without_deadline_ = 1;
  Entries entries_;
  std::unordered_map<std::string, Lane> lanes_;
  std::map<std::string, Lane*> stalled_;
  // May also hold ids that have since been sent, stalled or ended.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> ready_;
  std::deque<Ended> results_;
  std::size_t unfinished_ = 0;

  // Set while connected.
  std::optional<v1::Limits> limits_;
  // Replies that this connection still owes, to requests that have timed out too.
  std::size_t owed_ = 0;
  Pace pace_;
  std::string subject_;
  std::string last_failure_;
  std::optional<v1::Refusal> closed_;
};

}  // namespace baize::client::detail
