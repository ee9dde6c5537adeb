#include "credentials.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "timing.hpp"

namespace baize::client::detail {
namespace {

// A year, which keeps the clock from overflowing.
constexpr std::uint64_t kLongestLifeMilliseconds = std::uint64_t{365} * 24 * 3600 * 1000;

}  // namespace

void Credentials::token_changed() {
  if (token_ != offered_) renew_at_ = kAtOnce;
}

void Credentials::ask() {
  if (!options_.fresh_token) return;
  std::string fresh = options_.fresh_token();
  if (!fresh.empty()) token_ = std::move(fresh);
}

std::string Credentials::for_hello() {
  ask();
  offered_ = token_;
  return token_;
}

std::optional<std::string> Credentials::for_renewal(Time now) {
  if (now < renew_at_) return std::nullopt;
  // First, in case the callback throws or has nothing new.
  plan_renewal(now);
  if (token_ == offered_) ask();
  if (token_ == offered_) return std::nullopt;
  offered_ = token_;
  plan_renewal(now);
  return token_;
}

// The token's life is measured on the server's clock, since the client's may be wrong.
void Credentials::welcomed(const v1::Welcome& welcome, Time now) {
  const std::uint64_t life = welcome.expires() - std::min(welcome.expires(), welcome.time());
  expires_at_ =
      welcome.expires() == 0
          ? kNever
          : after(now, std::chrono::milliseconds(std::min(life, kLongestLifeMilliseconds)));
  plan_renewal(now);
  if (token_ != offered_) renew_at_ = kAtOnce;
}

void Credentials::offer_again(Time when) {
  offered_.clear();
  renew_at_ = when;
}

void Credentials::plan_renewal(Time now) {
  const bool of_use = options_.fresh_token && expires_at_ != kNever && now < expires_at_;
  renew_at_ =
      of_use ? after(now, std::max((expires_at_ - now) / 2, options_.shortest_pause)) : kNever;
}

bool Credentials::may_mend(v1::Code code) const {
  if (code != v1::CODE_BAD_TOKEN && code != v1::CODE_TOKEN_EXPIRED) return false;
  if (token_ != offered_) return true;
  return options_.fresh_token && (code == v1::CODE_TOKEN_EXPIRED || token_.empty());
}

}  // namespace baize::client::detail
