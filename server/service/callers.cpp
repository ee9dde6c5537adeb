#include "service/callers.hpp"

#include <algorithm>

#include "table/refusal.hpp"

namespace baize::service {
namespace {

constexpr std::uint64_t kWholeRequest = 1000;

}  // namespace

void Allowance::refill(Milliseconds now) {
  if (now <= filled_at_) return;
  used_ -= std::min(used_, (now - filled_at_) * limits_.requests_per_second);
  filled_at_ = now;
}

bool Allowance::take(Milliseconds now) {
  const std::lock_guard lock(mutex_);
  refill(now);
  if (used_ + kWholeRequest > limits_.request_burst * kWholeRequest) return false;
  used_ += kWholeRequest;
  return true;
}

bool Allowance::is_full(Milliseconds now) {
  const std::lock_guard lock(mutex_);
  refill(now);
  return used_ == 0;
}

std::shared_ptr<Allowance> Callers::admit(const std::string& subject, Milliseconds now) {
  const std::lock_guard lock(mutex_);
  if (const std::size_t most = limits_.player_connections(); admitted_ >= most) {
    table::refuse(v1::CODE_TOO_MANY_CONNECTIONS,
                  "the server is full: the limit is " + std::to_string(most) +
                      " connections of players and watchers",
                  {}, static_cast<double>(most));
  }
  std::shared_ptr<Allowance> allowance = allowance_of(subject, now);
  ++admitted_;
  return allowance;
}

std::shared_ptr<Allowance> Callers::allowance_of(const std::string& subject, Milliseconds now) {
  if (subject.empty()) return std::make_shared<Allowance>(limits_, now);
  if (allowances_.size() > size_to_sweep_) {
    // One that is not full stays, or connecting again would fill it.
    std::erase_if(allowances_, [now](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->is_full(now);
    });
    size_to_sweep_ = 2 * allowances_.size();
  }
  std::shared_ptr<Allowance>& allowance = allowances_[subject];
  if (!allowance) allowance = std::make_shared<Allowance>(limits_, now);
  if (static_cast<std::size_t>(allowance.use_count()) > limits_.connections_per_subject) {
    table::refuse(v1::CODE_TOO_MANY_CONNECTIONS,
                  "the limit is " + std::to_string(limits_.connections_per_subject) +
                      " connections for a subject",
                  {}, static_cast<double>(limits_.connections_per_subject));
  }
  return allowance;
}

void Callers::claim(const std::string& subject, const std::string& client,
                    const std::shared_ptr<Mailbox>& mailbox) {
  const std::lock_guard lock(mutex_);
  if (const auto older = std::exchange(clients_[{subject, client}], mailbox)) older->supersede();
}

void Callers::leave(const std::string& subject, const std::string& client, const Mailbox& mailbox) {
  const std::lock_guard lock(mutex_);
  const auto found = clients_.find({subject, client});
  if (found != clients_.end() && found->second.get() == &mailbox) clients_.erase(found);
}

void Callers::enter_term(std::uint64_t term) {
  const std::lock_guard lock(mutex_);
  if (term <= term_) return;
  term_ = term;
  for (const auto& [name, mailbox] : clients_) mailbox->expel();
}

}  // namespace baize::service
