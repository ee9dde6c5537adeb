#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "service/mail.hpp"
#include "service/runtime.hpp"
#include "table/limits.hpp"

namespace baize::service {

// A token bucket. Any thread may call it.
class Allowance {
 public:
  Allowance(const Limits& limits, Milliseconds now) : limits_(limits), filled_at_(now) {}

  // Gives false if there is no request left to take.
  bool take(Milliseconds now);
  bool is_full(Milliseconds now);

 private:
  void refill(Milliseconds now);

  const Limits& limits_;
  std::mutex mutex_;
  // In thousandths of a request.
  std::uint64_t used_ = 0;
  Milliseconds filled_at_;
};

// What the connections of one subject share. Any thread may call it.
class Callers {
 public:
  explicit Callers(const Limits& limits) : limits_(limits) {}

  // The allowance of a player or watcher, which its connection holds for as long as it lasts. It is
  // the subject's, so that more connections bring no more requests. Throws Refused if the subject,
  // or all players and watchers together, have too many.
  std::shared_ptr<Allowance> admit(const std::string& subject, Milliseconds now);
  // A connection that was admitted has ended.
  void dismiss() { --admitted_; }

  // Makes this the one connection of a subject's named client, and supersedes any other.
  void claim(const std::string& subject, const std::string& client,
             const std::shared_ptr<Mailbox>& mailbox);
  void leave(const std::string& subject, const std::string& client, const Mailbox& mailbox);

  // Between two terms of its lease, other nodes may have served this one's tables, and refused for
  // good a command whose first copy still waits here. So a new term expels every named client.
  void enter_term(std::uint64_t term);

 private:
  std::shared_ptr<Allowance> allowance_of(const std::string& subject, Milliseconds now);

  const Limits& limits_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Allowance>> allowances_;
  std::size_t size_to_sweep_ = 0;
  std::atomic<std::size_t> admitted_ = 0;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Mailbox>> clients_;
  std::uint64_t term_ = 0;
};

}  // namespace baize::service
