#pragma once

#include <functional>
#include <optional>
#include <string>

#include "baize/client/options.hpp"
#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"

namespace baize::client::detail {

// Whether one connection's server has seen the newest token, and when to look for another.
class Credentials {
 public:
  // All of a client's connections share `token`.
  Credentials(const Options& options, std::string& token) : options_(options), token_(token) {}

  void token_changed();
  // These two may run the user's callback. The second gives a token if there is a new one to send.
  std::string for_hello();
  std::optional<std::string> for_renewal(Time now);

  void welcomed(const v1::Welcome& welcome, Time now);
  // The server did not look at the renewal.
  void offer_again(Time when);
  [[nodiscard]] Time next_renewal() const { return renew_at_; }

  // Whether a new connection could fare better than one that ended with this code.
  [[nodiscard]] bool may_mend(v1::Code code) const;

 private:
  void ask();
  void plan_renewal(Time now);

  const Options& options_;
  std::string& token_;
  // The last that was sent.
  std::string offered_;
  Time expires_at_ = kNever;
  Time renew_at_ = kNever;
};

}  // namespace baize::client::detail
