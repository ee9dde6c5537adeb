#pragma once

#include <boost/container/deque.hpp>

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "service/runtime.hpp"
#include "service/tables/batches.hpp"
#include "service/timer.hpp"

namespace baize::service {

// The requests that wait for one table. Sessions add them from their own threads, and the table
// collects them onto its strand.
//
// Requests that share a budget of work form a lane, in the order in which they arrived. So there is
// a lane for the dealers, one for each other subject, and one for all anonymous watchers. The
// dealers' lane goes first, and the others take turns, one request at a time.
//
// While the anonymous watchers' budget is in debt, their lane waits for as long as that debt takes
// to pay off. It is then served for a moment even if other tables have run up a new debt, so that
// the crowd at one table cannot starve the crowd at another.
class RequestQueue {
 public:
  // The queue calls `on_ready` on the strand when a lane has finished waiting.
  RequestQueue(Runtime& runtime, Strand& strand, Task on_ready)
      : runtime_(runtime),
        on_ready_(std::move(on_ready)),
        timer_(runtime, strand, [this] { end_wait(); }) {}

  // Any thread may call these two. `add` gives true if the batch is the first since `collect` last
  // ran, in which case the caller must see to it that `collect` runs again.
  bool add(RequestBatch batch);
  bool has_arrivals() const;

  // The rest are for the table's strand, and know only of the requests that have been collected.
  void collect();
  bool empty() const { return lanes_.empty(); }

  // Chooses the request whose turn it is, unless one is chosen already. Gives false if there is
  // none, or if all must wait.
  bool choose();
  // Does the same, but lets nobody wait. This is for refusing requests, which takes no work.
  bool choose_any();
  // Gives the chosen request. The result holds until `pop`.
  QueuedRequest front() const;
  // Removes the chosen request, and charges its work to its budget.
  void pop(std::uint64_t work = 0);

 private:
  struct Lane {
    std::list<RequestBatch> batches;
    // This many requests of the first batch have been popped.
    std::size_t popped = 0;
  };

  bool must_wait(const Lane& lane);
  void end_wait();

  Runtime& runtime_;
  const Task on_ready_;

  // The mutex guards `arrivals_`.
  mutable std::mutex mutex_;
  std::list<RequestBatch> arrivals_;

  // The rest are used on the table's strand alone. Only lanes with requests are kept, by their
  // budget, which is null for the dealers' lane.
  std::unordered_map<const TokenBucket*, Lane> lanes_;
  // Each lane but the dealers' is in just one of the next four. Unlike the standard deque, this one
  // takes no memory until it is used.
  boost::container::deque<Lane*> turns_;
  Lane* chosen_ = nullptr;
  // The lane that was served last joins `turns_` only at the next choice, so it comes behind those
  // that have arrived during its turn.
  Lane* served_ = nullptr;
  Lane* waiting_ = nullptr;
  Timer timer_;
  // The anonymous watchers' lane may take this much more work before it must wait again.
  std::uint64_t credit_ = 0;
};

}  // namespace baize::service
