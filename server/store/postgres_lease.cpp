#include "store/postgres_lease.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "store/postgres_schema.hpp"

namespace baize::store::postgres {
namespace {

// It is also how often expired leases are looked for.
constexpr int kRenewalsPerLease = 8;

// An expired row that is still there can be renewed: nobody has taken anything from it.
constexpr const char* kRenewLease = R"(
UPDATE baize.nodes SET expires = clock_timestamp() + $3::bigint * interval '1 ms'
WHERE id = $1::bigint AND term = $2::bigint
RETURNING (SELECT count(*) FROM baize.nodes WHERE id <> $1 AND expires < clock_timestamp()))";

// An earlier try that comes late must not pass for this term.
constexpr const char* kEnrolNode = R"(
INSERT INTO baize.nodes AS old
VALUES ($1::bigint, $2::bigint, $4::text, $5::text,
        clock_timestamp() + $3::bigint * interval '1 ms')
ON CONFLICT (id) DO UPDATE SET term = excluded.term, expires = excluded.expires
WHERE old.term < excluded.term)";

// A node that is paused or cut off in mid-statement holds row locks for as long as its session
// lives, and no timeout of PostgreSQL 15 covers the wait for a statement's last message.
constexpr const char* kEndExpiredSessions = R"(
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE usename = session_user AND datname = current_database() AND pid <> pg_backend_pid()
  AND substring(application_name FROM '^baize node (\d+) ') IN
      (SELECT id::text FROM baize.nodes WHERE expires < clock_timestamp()))";

// The row's lock decides between this and a renewal. A row may have expired only since the
// statement above, and nobody will look for its sessions later.
constexpr const char* kDeleteExpiredNodes = R"(
WITH gone AS (
  DELETE FROM baize.nodes WHERE id = ANY (ARRAY(
    SELECT id FROM baize.nodes WHERE expires < clock_timestamp() FOR UPDATE SKIP LOCKED))
  RETURNING id
)
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE usename = session_user AND pid <> pg_backend_pid()
  AND substring(application_name FROM '^baize node (\d+) ') IN (SELECT id::text FROM gone))";

// On Linux, steady_clock stands still while the machine sleeps.
std::chrono::nanoseconds time_since_boot() {
#ifdef CLOCK_BOOTTIME
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
#else
  return std::chrono::steady_clock::now().time_since_epoch();
#endif
}

}  // namespace

Lease::Lease(const Url& url, std::chrono::milliseconds length)
    : length_(length),
      node_(random_number()),
      session_(url, {session_name("lease"),
                     std::clamp<std::chrono::milliseconds>(length / 2, std::chrono::seconds(2),
                                                           std::chrono::seconds(30)),
                     [this] { return is_interrupted_ ? "the node is stopping" : nullptr; },
                     check_schema}) {}

std::string Lease::session_name(const char* purpose) const {
  return "baize node " + std::to_string(node_) + ' ' + purpose;
}

void Lease::start(const Node& self) {
  self_ = self;
  enrol();
  thread_ = std::thread([this] { keep(); });
}

void Lease::end() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  is_interrupted_ = true;
  ending_.notify_one();
  thread_.join();
  is_interrupted_ = false;
  try {
    // Its own commit may be stuck, and nobody would look for the session of a node that has left.
    session_.run(R"(
        WITH gone AS (DELETE FROM baize.nodes WHERE id = $1::bigint)
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE application_name = $2::text AND usename = session_user AND state <> 'idle')",
                 {bigint(node_), session_name("tables")});
  } catch (const Failure& failure) {
    // The lease runs out instead.
    const std::lock_guard lock(mutex_);
    trouble_ = failure.what();
  }
}

std::uint64_t Lease::term() const {
  const std::lock_guard lock(mutex_);
  return !has_ended_ && time_since_boot() < good_until_ ? term_ : 0;
}

std::string Lease::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void Lease::keep() {
  std::unique_lock lock(mutex_);
  while (!ending_.wait_for(lock, length_ / kRenewalsPerLease, [this] { return has_ended_; })) {
    lock.unlock();
    std::string trouble;
    try {
      // When the database comes back every lease has expired, and the others get a turn to renew.
      const bool was_in_force = term() != 0;
      if (renew() && was_in_force) {
        session_.run(kEndExpiredSessions);
        session_.run(kDeleteExpiredNodes);
      }
    } catch (const Failure& failure) {
      trouble = failure.what();
    }
    lock.lock();
    if (!has_ended_) trouble_ = std::move(trouble);
  }
}

// Says whether another node's lease has expired.
bool Lease::renew() {
  const auto asked_at = time_since_boot();
  const Rows renewed =
      session_.run(kRenewLease, {bigint(node_), bigint(term_), bigint(length_.count())});
  if (renewed.empty()) {
    enrol();
    return false;
  }
  extend(asked_at);
  return renewed.number(0, 0) != 0;
}

void Lease::enrol() {
  {
    const std::lock_guard lock(mutex_);
    ++term_;
    good_until_ = {};
  }
  const auto asked_at = time_since_boot();
  session_.run(kEnrolNode, {bigint(node_), bigint(term_), bigint(length_.count()), self_.address,
                            self_.http_address});
  extend(asked_at);
}

void Lease::extend(std::chrono::nanoseconds asked_at) {
  const std::lock_guard lock(mutex_);
  // The margin is for clocks that run at different rates.
  good_until_ = asked_at + length_ - length_ / 20;
}

}  // namespace baize::store::postgres
