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

}  // namespace

Pipeline::Pipeline(const Options& options, const Random& random)
    : options_(options), random_(random), name_(draw_name(random)) {}

std::uint64_t Pipeline::add(v1::Request request, ResultHandler on_result) {
  const std::uint64_t id = next_id_++;
  std::optional<v1::Refusal> fault = check_text(request);
  if (!is_subscription(request)) ++unfinished_;

  const auto place = entries_.try_emplace(entries_.end(), id);
  Entry& entry = place->second;
  entry.request = std::move(request);
  entry.request.set_id(id);
  entry.on_result = std::move(on_result);
  entry.lane = &lanes_[entry.request.table()];
  entry.lane->ids.insert(entry.lane->ids.end(), id);
  entry.own_key = is_command(entry.request) && entry.request.key().name().empty();
  if (entry.own_key) {
    entry.request.mutable_key()->set_name(name_);
    entry.request.mutable_key()->set_counter(id);
  }

  if (fault) {
    give_up(place, Outcome::kRefused, std::move(*fault));
  } else if (closed_) {
    give_up(place, Outcome::kUnreachable, *closed_);
  } else if (limits_) {
    ready_.push(id);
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

void Pipeline::delay(std::uint64_t id, unsigned failures, Time now) {
  const auto place = entries_.find(id);
  if (place == entries_.end() || place->second.lane->failures > 0) return;
  place->second.lane->failures = failures;
  place->second.lane->retry_at = after(now, pause(options_, failures, random_));
  stalled_.emplace(place->second.request.table(), place->second.lane);
}

void Pipeline::connected(const v1::Welcome& welcome) {
  limits_ = welcome.limits();
  pace_.set(welcome.limits());
  // A key belongs to its subject, so under another one a command could be applied twice.
  if (std::exchange(subject_, welcome.subject()) != welcome.subject()) {
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto place = next++;
      if (!place->second.in_doubt) continue;
      give_up(place, Outcome::kUnknown,
              refusal(v1::CODE_OUTCOME_UNKNOWN, "it was sent as another subject"));
    }
  }
  for (const auto& [id, entry] : entries_) ready_.push(id);
}

void Pipeline::disconnected(const v1::Refusal& reason) {
  limits_.reset();
  owed_ = 0;
  ready_ = {};
  last_failure_ = reason.message();
  for (auto& [id, entry] : entries_) {
    if (entry.in_flight && is_command(entry.request)) entry.in_doubt = true;
    entry.in_flight = false;
    entry.lane->in_flight = 0;
  }
}

void Pipeline::close(const v1::Refusal& reason) {
  disconnected(reason);
  closed_ = reason;
  while (!entries_.empty()) give_up(entries_.begin(), Outcome::kUnreachable, reason);
}

void Pipeline::on_reply(v1::Reply reply, Time now) {
  if (owed_ > 0) --owed_;
  const auto place = entries_.find(reply.id());
  if (place == entries_.end() || !place->second.in_flight) return;
  Entry& entry = place->second;
  entry.in_flight = false;
  --entry.lane->in_flight;

  const v1::Code code = reply.refusal().code();
  if (code == v1::CODE_RATE_LIMITED) pace_.exhaust(now);
  if (code == v1::CODE_OUTCOME_UNKNOWN || reply.refusal().retryable()) {
    if (code == v1::CODE_OUTCOME_UNKNOWN && is_command(entry.request)) entry.in_doubt = true;
    entry.last_refusal = reply.refusal();
    stall(entry, now);
    return;
  }

  if (entry.lane->probe == place->first) resume(entry);
  if (!reply.has_refusal()) {
    finish(place, Outcome::kAccepted, std::move(reply));
  } else if (entry.in_doubt && !rules_out_earlier_copies(code)) {
    give_up(place, Outcome::kRefused, reply.refusal());
  } else {
    finish(place, Outcome::kRefused, std::move(reply));
  }
}

void Pipeline::stall(Entry& entry, Time now) {
  Lane& lane = *entry.lane;
  // The refusals of requests that were in flight together are one failure.
  if (lane.failures > 0 && lane.probe != entry.request.id()) return;
  lane.retry_at = after(now, pause(options_, ++lane.failures, random_));
  stalled_.emplace(entry.request.table(), &lane);
}

void Pipeline::resume(const Entry& entry) {
  entry.lane->failures = 0;
  entry.lane->probe = 0;
  stalled_.erase(entry.request.table());
  for (const std::uint64_t id : entry.lane->ids) ready_.push(id);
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
    give_up(place, Outcome::kRefused, *entry.last_refusal);
    return;
  }
  std::string message = "no answer from the server within " + in_words(options_.request_timeout);
  if (!limits_ && !last_failure_.empty()) message += " (" + last_failure_ + ")";
  give_up(place, Outcome::kUnreachable, refusal(v1::CODE_UNAVAILABLE, std::move(message), true));
}

// One place is kept for a ping, which a server that had stopped reading would never answer.
bool Pipeline::has_room(const std::string& output) const {
  return limits_ && output.size() < kOutputBytes &&
         (owed_ == 0 || owed_ + 1 < limits_->requests_in_flight());
}

void Pipeline::write(std::string& output, Time now) {
  const auto may_send = [&] { return has_room(output) && now >= pace_.next(); };
  for (auto next = stalled_.begin(); next != stalled_.end() && may_send();) {
    // Transmitting can end the lane's last request, and the lane with it.
    Lane& lane = *(next++)->second;
    if (lane.in_flight > 0 || now < lane.retry_at) continue;
    lane.probe = *lane.ids.begin();
    transmit(entries_.find(lane.probe), output, now);
  }
  while (!ready_.empty() && may_send()) {
    const auto place = entries_.find(ready_.top());
    ready_.pop();
    if (place == entries_.end() || place->second.in_flight) continue;
    if (place->second.lane->failures == 0) transmit(place, output, now);
  }
}

void Pipeline::transmit(Entries::iterator place, std::string& output, Time now) {
  Entry& entry = place->second;
  const Duration key_life = std::chrono::milliseconds(limits_->key_milliseconds());
  if (!entry.in_doubt) {
    entry.sent_at = now;
    entry.key_life = key_life;
  } else if (now - entry.sent_at >= std::min(key_life, entry.key_life) / 2) {
    // The other half is for the time that this copy could spend on its way.
    give_up(place, Outcome::kUnknown,
            refusal(v1::CODE_OUTCOME_UNKNOWN, "it is too old to be sent again safely"));
    return;
  }
  if (entry.own_key) entry.request.mutable_key()->set_lowest_unanswered(*entry.lane->ids.begin());

  const std::size_t start = output.size();
  const std::size_t bytes = wire::append_frame(output, entry.request);
  if (bytes > limits_->request_bytes()) {
    output.resize(start);
    give_up(place, Outcome::kRefused, too_large(entry.request, bytes, limits_->request_bytes()));
    return;
  }
  entry.in_flight = true;
  ++entry.lane->in_flight;
  ++owed_;
  pace_.spend(now);
}

Time Pipeline::next_work(const std::string& output) const {
  if (!results_.empty() || first_without_deadline_ != next_id_) return kAtOnce;
  Time next = entries_.empty() ? kNever : entries_.begin()->second.deadline;
  if (!has_room(output)) return next;
  if (!ready_.empty()) return std::min(next, pace_.next());
  for (const auto& [table, lane] : stalled_) {
    if (lane->in_flight == 0) next = std::min(next, std::max(lane->retry_at, pace_.next()));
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
  results_.push_back(
      {std::move(entry.on_result), {outcome, std::move(reply)}, !is_subscription(entry.request)});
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
  if (ended.on_result) ended.on_result(ended.result);
}

}  // namespace baize::client::detail
