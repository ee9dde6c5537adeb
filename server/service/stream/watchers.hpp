#pragma once

#include <boost/container/deque.hpp>

#include <atomic>
#include <cstddef>
#include <memory>

#include "service/runtime.hpp"
#include "service/timer.hpp"

namespace baize::service {

// A reader of a history. Any thread may call it.
class Subscriber {
 public:
  virtual ~Subscriber() = default;

  // Tells it that a history which it reads has grown or has been closed. It may do its
  // reading and writing before it returns.
  virtual void wake() = 0;
};

// The subscriber is woken after updates for as long as this object lives.
struct Subscription {
  // The pointer is weak, because a new subscription waits in its own subscriber's queue of replies,
  // which may never be read.
  std::weak_ptr<Subscriber> subscriber;
  // This is set from when its turn has come until it is woken.
  std::atomic<bool> is_waking = false;
};

// Wakes the watchers of one table in turn, at a pace that leaves time for the table's requests.
// Use it on the table's strand alone.
class Watchers {
 public:
  // `notify` wakes no watcher twice within `interval`.
  Watchers(Runtime& runtime, Strand& strand, Milliseconds interval)
      : runtime_(runtime), interval_(interval), timer_(runtime, strand, [this] { wake_some(); }) {}

  std::shared_ptr<Subscription> subscribe(std::weak_ptr<Subscriber> subscriber);

  // Has every watcher woken once more, when its turn comes.
  void notify();
  // Wakes every watcher at once.
  void wake_all();

  bool empty();

 private:
  struct Entry {
    std::weak_ptr<Subscription> subscription;
    // Its next turn does not come before this time on the steady clock.
    Milliseconds not_before = 0;
  };

  void wake_some();
  // Wakes up to `count` of the watchers that are due and whose turn may come by `time`, and gives
  // how many it woke.
  std::size_t wake(std::size_t count, Milliseconds time);
  void forget_departed();

  Runtime& runtime_;
  const Milliseconds interval_;
  Timer timer_;
  // These are in the order of their turns, and may include watchers that have left. The first
  // `due_` of them have not been woken since the last update. Unlike the standard
  // deque, this one takes no memory until it is used.
  boost::container::deque<Entry> subscriptions_;
  std::size_t due_ = 0;
  // This is how many subscriptions there were after those that had left were last forgotten.
  std::size_t last_count_ = 0;
  // No one is woken before this time on the steady clock.
  Milliseconds next_turn_ = 0;
};

}  // namespace baize::service
