#include "service/stream/watchers.hpp"

#include <algorithm>
#include <utility>

namespace baize::service {
namespace {

// A write to a socket costs about as much for one update as for fifty. So a table wakes its
// watchers in turn at this rate, or faster if waking them all would take longer than kMaxCycle. It
// wakes one slice's worth at a time, so that its own requests never queue behind all their writes.
constexpr std::size_t kWatchersPerMillisecond = 48;
constexpr Milliseconds kMaxCycle = 100;
constexpr Milliseconds kSlice = 2;

}  // namespace

std::shared_ptr<Subscription> Watchers::subscribe(std::weak_ptr<Subscriber> subscriber) {
  if (subscriptions_.size() > 2 * last_count_) forget_departed();
  auto subscription = std::make_shared<Subscription>(Subscription{std::move(subscriber)});
  subscriptions_.push_back({subscription});
  return subscription;
}

void Watchers::notify() {
  due_ = subscriptions_.size();
  if (!timer_.is_running()) wake_some();
}

void Watchers::wake_all() {
  for (due_ = subscriptions_.size(); due_ != 0;) wake_first(runtime_.steady_time());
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
    std::size_t woken = 0;
    while (due_ != 0 && woken < slice && subscriptions_.front().not_before <= now)
      woken += wake_first(now) ? 1 : 0;
    next_turn_ = now + woken / rate;
  }
  if (due_ != 0) timer_.start(std::max({now, next_turn_, subscriptions_.front().not_before}) - now);
}

bool Watchers::wake_first(Milliseconds now) {
  Entry first = std::move(subscriptions_.front());
  subscriptions_.pop_front();
  --due_;
  const auto subscription = first.subscription.lock();
  if (!subscription) return false;
  subscriptions_.push_back({std::move(first.subscription), now + interval_});
  if (const auto subscriber = subscription->subscriber.lock()) subscriber->wake();
  return true;
}

void Watchers::forget_departed() {
  const auto has_left = [](const Entry& entry) { return entry.subscription.expired(); };
  subscriptions_.erase(std::remove_if(subscriptions_.begin(), subscriptions_.end(), has_left),
                       subscriptions_.end());
  last_count_ = subscriptions_.size();
  due_ = std::min(due_, last_count_);
}

}  // namespace baize::service
