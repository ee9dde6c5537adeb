#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "baize/client/options.hpp"
#include "baize/client/result.hpp"
#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"
#include "nodes.hpp"

namespace baize::client::detail {

// Carries each request from the queue to its one result, across retries, connections and nodes.
//
// A request keeps its id, which counts from 1, through every attempt. The id is also the counter of
// its key, so the order of ids is the order of sending, of deadlines and of counters.
class Pipeline {
 public:
  Pipeline(const Options& options, const Random& random, Nodes& nodes);

  // Returns the request's id, which its result's reply carries.
  std::uint64_t add(v1::Request request, ResultHandler on_result);
  void refuse(v1::Refusal reason, ResultHandler on_result);
  // For a watch or unwatch: never sends it again, and drops its handler unless it has ended.
  void cancel(std::uint64_t id);
  // Holds the request's table back, as if it had got this refusal so many times in a row.
  void delay(std::uint64_t id, const v1::Refusal& reason, unsigned failures, Time now);

  // Names this client in its keys and its hellos.
  [[nodiscard]] const std::string& name() const { return name_; }
  void connected(Node& node, const v1::Welcome& welcome);
  // Also when an attempt to connect has failed.
  void disconnected(Node& node, const v1::Refusal& reason, Time now);
  // Ends every request, now and until `reopen`.
  void close(const v1::Refusal& reason);
  void reopen() { closed_.reset(); }
  [[nodiscard]] const std::optional<v1::Refusal>& closed() const { return closed_; }

  void on_reply(Node& node, v1::Reply reply, Time now);
  void start_timeouts(Time now);
  // Ends the requests whose time is up.
  void expire(Time now);
  // Appends the requests that may go now to their nodes' output, and marks the nodes that it wants.
  void write(Time now);
  [[nodiscard]] Time next_work() const;

  // Results wait here so that no handler runs while the pipeline is half changed.
  [[nodiscard]] std::size_t results() const { return results_.size(); }
  void deliver_result();
  // The node of the result that is being delivered.
  [[nodiscard]] const Node* answering() const { return answering_; }
  [[nodiscard]] std::size_t unfinished() const { return unfinished_; }

 private:
  // The unfinished requests of one table.
  struct Lane {
    std::set<std::uint64_t> ids;
    // Where they go. It is connected, or null if no node is.
    Node* node = nullptr;
    std::size_t in_flight = 0;
    // After a retryable refusal the lane is stalled. Once all its replies are in and the pause is
    // over, it sends its oldest request alone, so that none overtakes it.
    unsigned failures = 0;
    Time retry_at{};
    std::uint64_t probe = 0;
    // A stalled lane may first turn to another node, and wait a little for a connection to it.
    Node* next = nullptr;
    bool awaits_next = false;
    // It was sent to `next`, or to `node`, and is not just trying its luck there.
    bool is_directed = false;
    std::size_t turns = 0;
  };

  struct Entry {
    v1::Request request;
    ResultHandler on_result;
    Lane* lane = nullptr;
    Time deadline = kNever;
    // These three are of the oldest try that may have been applied.
    Time sent_at{};
    // This is the same moment by the server's clock, which runs on while this machine is suspended.
    std::uint64_t sent_at_server{};
    Duration key_life{};
    std::uint64_t subject = 0;
    bool has_own_key = false;
    // The client's own key states its time, unless a server has found that time too early.
    bool is_timed = false;
    bool in_flight = false;
    // A try that is no longer in flight may have been applied.
    bool in_doubt = false;
    // The addresses to which a try may still be on its way, since its connection was lost.
    std::vector<std::string> strays{};
    std::optional<v1::Refusal> last_refusal{};
  };
  using Entries = std::map<std::uint64_t, Entry>;

  struct Ended {
    ResultHandler on_result;
    Result result;
    bool counted = true;
    const Node* node = nullptr;
  };

  Lane& lane_for(const v1::Request& request);
  void transmit(Entries::iterator place, Time now);
  void stall(const Entry& entry, const v1::Refusal& reason, Time now);
  [[nodiscard]] Time after_failover_pause(const Lane& lane, Time now) const;
  bool turn(const std::string& table, Lane& lane, Time now);
  void resume(const Entry& entry);
  void give_up(Entries::iterator place, Outcome if_not_in_doubt, v1::Refusal reason);
  void time_out(Entries::iterator place);
  void finish(Entries::iterator place, Outcome outcome, v1::Reply reply);
  void erase(Entries::iterator place);

  const Options& options_;
  const Random& random_;
  Nodes& nodes_;
  std::string name_;

  std::uint64_t next_id_ = 1;
  std::uint64_t first_without_deadline_ = 1;
  Entries entries_;
  std::unordered_map<std::string, Lane> lanes_;
  std::map<std::string, Lane*> stalled_;
  std::deque<Ended> results_;
  std::size_t unfinished_ = 0;
  const Node* answering_ = nullptr;

  // Where a table was last found, and where to ask for any other. That is null if none is
  // connected.
  std::unordered_map<std::string, Node*> routes_;
  Node* usual_ = nullptr;
  std::string subject_;
  std::uint64_t subjects_ = 0;
  std::string last_failure_;
  std::optional<v1::Refusal> closed_;
};

}  // namespace baize::client::detail
