#include "pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <utility>

#include "baize/wire/framing.hpp"
#include "inspect.hpp"
#include "timing.hpp"

namespace baize::client::detail {
namespace {

// Enough for a full write. What stays queued behind it is known not to have been sent.
constexpr std::size_t kOutputBytes = std::size_t{256} * 1024;
// Forgetting them all costs each table one redirect.
constexpr std::size_t kMaxRoutes = 100'000;

// 90 random bits, in as many letters as std::string holds without allocating.
std::string draw_name(const Random& random) {
  constexpr std::string_view kLetters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  std::string name;
  for (const int letters : {10, 5}) {
    std::uint64_t bits = random();
    for (int index = 0; index < letters; ++index, bits >>= 6U) name += kLetters[bits & 63U];
  }
  return name;
}

v1::Reply reply_with(v1::Refusal reason) {
  v1::Reply reply;
  *reply.mutable_refusal() = std::move(reason);
  return reply;
}

v1::Refusal of_another_subject() {
  return refusal(v1::CODE_OUTCOME_UNKNOWN, "it was sent as another subject");
}

// One place is kept for a ping, which a server that had stopped reading would never answer.
bool has_room(const Node& node) {
  return node.limits && node.output.size() < kOutputBytes &&
         (node.owed == 0 || node.owed + 1 < node.limits->requests_in_flight());
}

// A key's time must never be ahead of a server's clock, and being a little early does no harm. The
// margin is for clocks that drift apart, and for the other nodes of a cluster.
std::uint64_t time_for_key(const Node& node, const v1::Limits& limits, Time now) {
  if (!node.takes_timed_keys) return 0;
  const std::uint64_t time = node.clock.read(now);
  return time - std::min<std::uint64_t>({time, 1'000, limits.key_milliseconds() / 10});
}

bool is_worth_retrying(const v1::Refusal& reason) {
  // Room for keys can take minutes to come, and the table's later commands would wait as long.
  if (reason.code() == v1::CODE_TOO_MANY_KEYS) return false;
  // The second comes when this client has reached the same node by another connection.
  return reason.retryable() || reason.code() == v1::CODE_SUPERSEDED;
}

}  // namespace

Pipeline::Pipeline(const Options& options, const Random& random, Nodes& nodes)
    : options_(options), random_(random), nodes_(nodes), name_(draw_name(random)) {}

Pipeline::Lane& Pipeline::lane_for(const v1::Request& request) {
  const auto [place, is_new] = lanes_.try_emplace(request.table());
  Lane& lane = place->second;
  if (!is_new) return lane;
  const auto route = routes_.find(request.table());
  lane.node = route != routes_.end() && route->second->limits ? route->second : usual_;
  // A node keeps the tables that it creates.
  if (request.has_create_table() && (lane.next = nodes_.for_new_table()) != nullptr) {
    lane.is_directed = true;
    lane.failures = 1;
    lane.retry_at = kAtOnce;
    stalled_.emplace(request.table(), &lane);
  }
  return lane;
}

std::uint64_t Pipeline::add(v1::Request request, ResultHandler on_result) {
  const std::uint64_t id = next_id_++;
  std::optional<v1::Refusal> fault = check_text(request);
  if (!is_subscription(request)) ++unfinished_;

  const auto place = entries_.try_emplace(entries_.end(), id);
  Entry& entry = place->second;
  entry.request = std::move(request);
  entry.request.set_id(id);
  entry.on_result = std::move(on_result);
  entry.lane = &lane_for(entry.request);
  entry.lane->ids.insert(entry.lane->ids.end(), id);
  entry.has_own_key = is_command(entry.request) && entry.request.key().name().empty();
  if (entry.has_own_key) {
    entry.is_timed = true;
    entry.request.mutable_key()->set_name(name_);
    entry.request.mutable_key()->set_counter(id);
  }

  if (fault) {
    give_up(place, Outcome::kRefused, std::move(*fault));
  } else if (closed_) {
    give_up(place, Outcome::kUnreachable, *closed_);
  } else if (entry.lane->node != nullptr) {
    entry.lane->node->ready.push(id);
  }
  return id;
}

void Pipeline::refuse(v1::Refusal reason, ResultHandler on_result) {
  ++unfinished_;
  results_.push_back({std::move(on_result), {Outcome::kRefused, reply_with(std::move(reason))}});
}

void Pipeline::cancel(std::uint64_t id) {
  const auto place = entries_.find(id);
  if (place != entries_.end()) erase(place);
}

void Pipeline::delay(std::uint64_t id, const v1::Refusal& reason, unsigned failures, Time now) {
  const auto place = entries_.find(id);
  if (place == entries_.end()) return;
  Lane& lane = *place->second.lane;
  if (lane.failures > 0) return;
  lane.failures = failures - 1;
  lane.is_directed = failures > 1;
  stall(place->second, reason, now);
}

void Pipeline::connected(Node& node, const v1::Welcome& welcome) {
  node.limits = welcome.limits();
  node.pace.set(welcome.limits());
  node.takes_timed_keys = std::ranges::count(welcome.features(), v1::FEATURE_TIMED_KEYS) != 0;
  node.sends_packs = std::ranges::count(welcome.features(), v1::FEATURE_PACKS) != 0;
  // The node has closed this client's earlier connections.
  for (auto& [id, entry] : entries_) std::erase(entry.strays, node.address);
  // A key belongs to its subject, so under another one a command could be applied twice.
  if (std::exchange(subject_, welcome.subject()) != welcome.subject()) {
    ++subjects_;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto place = next++;
      if (place->second.in_doubt) give_up(place, Outcome::kUnknown, of_another_subject());
    }
  }
  node.subject = subjects_;
  if (usual_ == nullptr) usual_ = &node;
  for (auto& [table, lane] : lanes_) {
    if (lane.next == &node && lane.awaits_next) lane.retry_at = kAtOnce;
    if (lane.node != nullptr) continue;
    lane.node = &node;
    for (const std::uint64_t id : lane.ids) node.ready.push(id);
  }
}

void Pipeline::disconnected(Node& node, const v1::Refusal& reason, Time now) {
  node.limits.reset();
  node.owed = 0;
  node.ready = {};
  node.output = {};
  last_failure_ = reason.message();
  if (usual_ == &node) usual_ = nodes_.any_connected();
  for (auto& [id, entry] : entries_) {
    if (entry.lane->node != &node) continue;
    if (entry.in_flight && is_command(entry.request)) {
      entry.in_doubt = true;
      entry.strays.push_back(node.address);
    }
    entry.in_flight = false;
    if (usual_ != nullptr) usual_->ready.push(id);
  }
  for (auto& [table, lane] : lanes_) {
    if (lane.node == &node) {
      lane.node = usual_;
      lane.in_flight = 0;
    }
    if (lane.next == &node) {
      lane.next = nullptr;
      lane.awaits_next = lane.is_directed = false;
      lane.retry_at = after_failover_pause(lane, now);
    }
  }
}

void Pipeline::close(const v1::Refusal& reason) {
  for (const auto& node : nodes_) disconnected(*node, reason, {});
  closed_ = reason;
  while (!entries_.empty()) give_up(entries_.begin(), Outcome::kUnreachable, reason);
}

void Pipeline::on_reply(Node& node, v1::Reply reply, Time now) {
  if (node.owed > 0) --node.owed;
  node.was_silent = false;
  const auto place = entries_.find(reply.id());
  if (place == entries_.end() || !place->second.in_flight || place->second.lane->node != &node)
    return;
  Entry& entry = place->second;
  entry.in_flight = false;
  --entry.lane->in_flight;

  const v1::Refusal& reason = reply.refusal();
  if (reason.code() == v1::CODE_RATE_LIMITED) node.pace.exhaust(now);
  if (reason.code() == v1::CODE_OUTCOME_UNKNOWN && is_command(entry.request)) entry.in_doubt = true;
  // A server's clock that was once far ahead can leave it unable to take any timed key.
  const bool drops_time =
      reason.code() == v1::CODE_KEY_TOO_OLD && entry.is_timed && !entry.in_doubt;
  if (drops_time) entry.is_timed = false;
  if (drops_time || is_worth_retrying(reason)) {
    entry.last_refusal = reason;
    // The refusals of requests that were in flight together are one failure.
    if (entry.lane->failures == 0 || entry.lane->probe == place->first) stall(entry, reason, now);
    return;
  }

  if (entry.lane->probe == place->first) resume(entry);
  // A stray try would run at its node, should the table have moved there by the time it arrives.
  const bool is_settled = reason.settles() == v1::SETTLES_FOR_GOOD ||
                          (reason.settles() == v1::SETTLES_SO_FAR && entry.strays.empty());
  if (!reply.has_refusal()) {
    finish(place, Outcome::kAccepted, std::move(reply));
  } else if (entry.in_doubt && !is_settled) {
    give_up(place, Outcome::kUnknown, reason);
  } else {
    finish(place, Outcome::kRefused, std::move(reply));
  }
}

void Pipeline::stall(const Entry& entry, const v1::Refusal& reason, Time now) {
  Lane& lane = *entry.lane;
  ++lane.failures;
  stalled_.emplace(entry.request.table(), &lane);

  const bool is_redirect = reason.code() == v1::CODE_MOVED;
  if (is_redirect) lane.next = nodes_.named(reason.owner().address());
  // It may be this node alone that is cut off from the store.
  if (reason.code() == v1::CODE_UNAVAILABLE)
    lane.next = nodes_.other_than(*lane.node, lane.turns++);
  if (lane.next == nullptr || lane.next == lane.node) {
    lane.next = nullptr;
    lane.retry_at = after(now, pause(options_, lane.failures, random_));
  } else {
    // One redirect is no sign of trouble, and two in a row are.
    lane.retry_at = is_redirect && !lane.is_directed ? now : after_failover_pause(lane, now);
    lane.is_directed = is_redirect;
  }
}

// A dead node's tables come free at a moment that only asking reveals.
Time Pipeline::after_failover_pause(const Lane& lane, Time now) const {
  return after(now, pause(options_, lane.failures, random_, patience(options_)));
}

// Gives false while the lane waits for a connection.
bool Pipeline::turn(const std::string& table, Lane& lane, Time now) {
  if (lane.next->limits) {
    if (!lane.is_directed && usual_ == lane.node) usual_ = lane.next;
    if (routes_.size() >= kMaxRoutes) routes_.clear();
    routes_[table] = lane.node = lane.next;
  } else if (!lane.awaits_next) {
    lane.awaits_next = lane.next->is_wanted = true;
    lane.retry_at = after(now, patience(options_));
    return false;
  } else {
    lane.is_directed = false;
  }
  lane.next = nullptr;
  lane.awaits_next = false;
  return true;
}

void Pipeline::resume(const Entry& entry) {
  entry.lane->failures = 0;
  entry.lane->probe = 0;
  entry.lane->is_directed = false;
  stalled_.erase(entry.request.table());
  for (const std::uint64_t id : entry.lane->ids) entry.lane->node->ready.push(id);
}

void Pipeline::start_timeouts(Time now) {
  const Time deadline = after(now, options_.request_timeout);
  for (auto place = entries_.rbegin();
       place != entries_.rend() && place->first >= first_without_deadline_; ++place) {
    place->second.deadline = deadline;
  }
  first_without_deadline_ = next_id_;
}

void Pipeline::expire(Time now) {
  while (!entries_.empty() && entries_.begin()->second.deadline <= now) time_out(entries_.begin());
}

void Pipeline::time_out(Entries::iterator place) {
  const Entry& entry = place->second;
  if (entry.last_refusal && !entry.in_flight) {
    v1::Refusal reason = *entry.last_refusal;
    if (reason.code() == v1::CODE_MOVED && !last_failure_.empty())
      reason.mutable_message()->append(" (" + last_failure_ + ")");
    give_up(place, Outcome::kRefused, std::move(reason));
    return;
  }
  std::string message = "no answer from the server within " + in_words(options_.request_timeout);
  if (usual_ == nullptr && !last_failure_.empty()) message += " (" + last_failure_ + ")";
  give_up(place, Outcome::kUnreachable, unavailable(std::move(message)));
}

void Pipeline::write(Time now) {
  const auto may_send = [now](const Node* node) {
    return node != nullptr && has_room(*node) && now >= node->pace.next();
  };
  for (auto next = stalled_.begin(); next != stalled_.end();) {
    // Transmitting can end the lane's last request, and the lane with it.
    const auto& [table, lane] = *next++;
    if (lane->in_flight > 0 || now < lane->retry_at) continue;
    if ((lane->next != nullptr && !turn(table, *lane, now)) || !may_send(lane->node)) continue;
    lane->probe = *lane->ids.begin();
    transmit(entries_.find(lane->probe), now);
  }
  for (const auto& node : nodes_) {
    while (!node->ready.empty() && may_send(node.get())) {
      const auto place = entries_.find(node->ready.top());
      node->ready.pop();
      if (place == entries_.end() || place->second.in_flight) continue;
      const Lane& lane = *place->second.lane;
      if (lane.failures == 0 && lane.node == node.get()) transmit(place, now);
    }
  }
}

void Pipeline::transmit(Entries::iterator place, Time now) {
  Entry& entry = place->second;
  Node& node = *entry.lane->node;
  const v1::Limits& limits = *node.limits;
  const Duration key_life = std::chrono::milliseconds(limits.key_milliseconds());
  const auto half_life =
      std::chrono::floor<std::chrono::milliseconds>(std::min(key_life, entry.key_life) / 2);
  const std::chrono::milliseconds age_at_server(
      static_cast<std::int64_t>(node.clock.read(now) - entry.sent_at_server));
  if (!entry.in_doubt) {
    entry.sent_at = now;
    entry.sent_at_server = node.clock.read(now);
    entry.key_life = key_life;
    entry.subject = node.subject;
    if (entry.has_own_key) {
      entry.request.mutable_key()->set_first_sent(entry.is_timed ? time_for_key(node, limits, now)
                                                                 : 0);
    }
  } else if (entry.subject != node.subject) {
    give_up(place, Outcome::kUnknown, of_another_subject());
    return;
  } else if (entry.has_own_key && !entry.is_timed) {
    // The clock that made the client drop the key's time could also make a server forget the key.
    give_up(place, Outcome::kUnknown,
            refusal(v1::CODE_OUTCOME_UNKNOWN, "the server's clock cannot be trusted with its key"));
    return;
  } else if (entry.request.key().first_sent() == 0 &&
             (now - entry.sent_at >= half_life || age_at_server >= half_life)) {
    // The other half of the key's life is for the time that this try could spend on its way.
    give_up(place, Outcome::kUnknown,
            refusal(v1::CODE_OUTCOME_UNKNOWN, "it is too old to be sent again safely"));
    return;
  }
  if (entry.has_own_key)
    entry.request.mutable_key()->set_lowest_unanswered(*entry.lane->ids.begin());
  if (entry.request.has_watch()) entry.request.mutable_watch()->set_packs(node.sends_packs);

  const std::size_t start = node.output.size();
  const std::size_t bytes = wire::append_frame(node.output, entry.request);
  if (bytes > limits.request_bytes()) {
    node.output.resize(start);
    give_up(place, Outcome::kRefused, too_large(entry.request, bytes, limits.request_bytes()));
    return;
  }
  entry.in_flight = true;
  ++entry.lane->in_flight;
  if (node.owed++ == 0) node.owed_since = now;
  node.pace.spend(now);
}

Time Pipeline::next_work() const {
  if (!results_.empty() || first_without_deadline_ != next_id_) return kAtOnce;
  Time next = entries_.empty() ? kNever : entries_.begin()->second.deadline;
  for (const auto& node : nodes_) {
    if (!node->ready.empty() && has_room(*node)) next = std::min(next, node->pace.next());
  }
  for (const auto& [table, lane] : stalled_) {
    if (lane->in_flight > 0) continue;
    if (lane->next != nullptr) {
      next = std::min(next, lane->retry_at);
    } else if (lane->node != nullptr && has_room(*lane->node)) {
      next = std::min(next, std::max(lane->retry_at, lane->node->pace.next()));
    }
  }
  return next;
}

void Pipeline::give_up(Entries::iterator place, Outcome if_not_in_doubt, v1::Refusal reason) {
  const Entry& entry = place->second;
  if (entry.in_doubt || (entry.in_flight && is_command(entry.request))) {
    // Not retryable: sent anew, it would have another key.
    finish(
        place, Outcome::kUnknown,
        reply_with(refusal(v1::CODE_OUTCOME_UNKNOWN,
                           "the command may or may not have been applied: " + reason.message())));
  } else {
    finish(place, if_not_in_doubt, reply_with(std::move(reason)));
  }
}

void Pipeline::finish(Entries::iterator place, Outcome outcome, v1::Reply reply) {
  Entry& entry = place->second;
  reply.set_id(place->first);
  results_.push_back({std::move(entry.on_result),
                      {outcome, std::move(reply)},
                      !is_subscription(entry.request),
                      entry.lane->node});
  erase(place);
}

void Pipeline::erase(Entries::iterator place) {
  const Entry& entry = place->second;
  Lane& lane = *entry.lane;
  if (entry.in_flight) --lane.in_flight;
  lane.ids.erase(place->first);
  if (lane.ids.empty()) {
    stalled_.erase(entry.request.table());
    lanes_.erase(entry.request.table());
  }
  entries_.erase(place);
}

void Pipeline::deliver_result() {
  const Ended ended = std::move(results_.front());
  results_.pop_front();
  if (ended.counted) --unfinished_;
  answering_ = ended.node;
  if (ended.on_result) ended.on_result(ended.result);
}

}  // namespace baize::client::detail
