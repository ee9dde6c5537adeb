#include "service/stream/watchers.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace baize::service {
namespace {

// A write to a socket costs about as much for one update as for fifty. So a table wakes its
// watchers in turn at this rate, or faster if waking them all would take longer than kMaxCycle. It
// wakes one slice's worth at a time, so that its own requests never queue behind all their writes.
constexpr std::size_t kWatchersPerMillisecond = 48;
constexpr Milliseconds kMaxCycle = 100;
constexpr Milliseconds kSlice = 2;

void wake_each(const std::vector<std::weak_ptr<Subscription>>& slice) {
  for (const std::weak_ptr<Subscription>& entry : slice) {
    std::shared_ptr<Subscriber> subscriber;
    if (const auto subscription = entry.lock()) {
      subscription->is_waking = false;
      subscriber = subscription->subscriber.lock();
    }
    if (subscriber) subscriber->wake();
  }
}

}  // namespace

std::shared_ptr<Subscription> Watchers::subscribe(std::weak_ptr<Subscriber> subscriber) {
  if (subscriptions_.size() > 2 * last_count_) forget_departed();
  auto subscription = std::make_shared<Subscription>();
  subscription->subscriber = std::move(subscriber);
  subscriptions_.push_back({subscription});
  return subscription;
}

void Watchers::notify() {
  due_ = subscriptions_.size();
  if (!timer_.is_running()) wake_some();
}

void Watchers::wake_all() {
  for (due_ = subscriptions_.size(); due_ != 0;)
    wake(kWatchersPerMillisecond * kSlice, std::numeric_limits<Milliseconds>::max());
}

bool Watchers::empty() {
  forget_departed();
  return subscriptions_.empty();
}

void Watchers::wake_some() {
  if (due_ == 0) return;
  const Milliseconds now = runtime_.steady_time();
  if (now >= next_turn_) {
    const std::size_t rate = std::max(kWatchersPerMillisecond, subscriptions_.size() / kMaxCycle);
    // A few that would be left over are not worth a turn of their own.
    const std::size_t slice = due_ <= rate * (kSlice + 1) ? due_ : rate * kSlice;
    next_turn_ = now + wake(slice, now) / rate;
  }
  if (due_ != 0) timer_.start(std::max({now, next_turn_, subscriptions_.front().not_before}) - now);
}

// One task wakes them all, which costs much less than a task for each. It is not on the table's
// strand, so the table goes on with its requests while the watchers write.
std::size_t Watchers::wake(std::size_t count, Milliseconds time) {
  const Milliseconds not_before = runtime_.steady_time() + interval_;
  std::vector<std::weak_ptr<Subscription>> slice;
  slice.reserve(std::min(count, due_));
  std::size_t woken = 0;
  for (; due_ != 0 && woken < count && subscriptions_.front().not_before <= time; --due_) {
    std::weak_ptr<Subscription> first = std::move(subscriptions_.front().subscription);
    subscriptions_.pop_front();
    const auto subscription = first.lock();
    if (!subscription) continue;
    // On a busy server its last turn may still be waiting, and then that one is enough.
    if (!subscription->is_waking.exchange(true)) slice.push_back(first);
    subscriptions_.push_back({std::move(first), not_before});
    ++woken;
  }
  if (!slice.empty()) runtime_.make_strand()->post([all = std::move(slice)] { wake_each(all); });
  return woken;
}

void Watchers::forget_departed() {
  const auto has_left = [](const Entry& entry) { return entry.subscription.expired(); };
  subscriptions_.erase(std::remove_if(subscriptions_.begin(), subscriptions_.end(), has_left),
                       subscriptions_.end());
  last_count_ = subscriptions_.size();
  due_ = std::min(due_, last_count_);
}

}  // namespace baize::service
