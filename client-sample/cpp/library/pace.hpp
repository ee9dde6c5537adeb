#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"
#include "timing.hpp"

namespace baize::client::detail {

// Keeps requests within the server's rate, since a refused one is overtaken by those behind it. It
// stays a little under both limits, which leaves room for pings and for bunching on the way.
class Pace {
 public:
  void set(const v1::Limits& limits) {
    constexpr Duration kSlowSecond = std::chrono::milliseconds(1020);
    const std::uint32_t rate = limits.requests_per_second();
    const std::int64_t burst =
        std::max<std::int64_t>(1, std::int64_t{limits.request_burst()} * 9 / 10);
    interval_ = rate == 0 ? Duration::zero() : kSlowSecond / rate;
    credit_ = interval_ * (burst - 1);
  }

  // When the next request may go.
  [[nodiscard]] Time next() const {
    return interval_ == Duration::zero() || repaid_at_ == kAtOnce ? kAtOnce : repaid_at_ - credit_;
  }
  void spend(Time now) { repaid_at_ = std::max(repaid_at_, now) + interval_; }
  // The subject's other connections have used up the burst.
  void exhaust(Time now) { repaid_at_ = std::max(repaid_at_, now + credit_ + interval_); }

 private:
  Duration interval_{};
  Duration credit_{};
  // When the whole burst is there again.
  Time repaid_at_ = kAtOnce;
};

}  // namespace baize::client::detail
