#include "service/sessions/session.hpp"

#include <algorithm>
#include <utility>

#include "baize/wire/framing.hpp"
#include "codec/refusal.hpp"
#include "service/sessions/access.hpp"

namespace baize::service {

using codec::make_refusal;

Session::Session(Service& service, std::shared_ptr<Strand> strand, Task on_output,
                 Task on_table_output)
    : service_(service),
      limits_(service.limits()),
      on_output_(std::move(on_output)),
      on_table_output_(on_table_output ? std::move(on_table_output) : Task(on_output_)),
      channel_(std::make_shared<SessionChannel>(
          std::move(strand),
          SessionChannel::Handlers{
              .on_replies = [this](std::vector<ReplyBatch>& batches) { accept_replies(batches); },
              .on_close =
                  [this](v1::Refusal reason) {
                    close(std::move(reason));
                    // A session that was closing already may now be evicted.
                    on_output_();
                  }})),
      keepalive_(limits_, service.runtime().steady_time()),
      watches_(limits_, service.observer(),
               [this](const std::string& table, WatchOptions options, Ticket ticket) {
                 router_->ask_for_snapshot(table, options, ticket);
               }) {}

Session::~Session() { channel_->detach(); }

bool Session::has_room() const {
  return replies_.in_flight().requests < limits_.requests_in_flight &&
         (!admission_ || replies_.in_flight().weight.total() < admission_->max_weight());
}

void Session::receive(std::string_view bytes) {
  if (is_closing_) return;
  if (input_.empty()) {
    input_ = bytes.substr(take_frames(bytes));
  } else {
    input_.append(bytes);
    input_.erase(0, take_frames(input_));
  }
  if (input_.empty() || is_closing_) std::string().swap(input_);
  count_buffers(false);
  if (!bytes.empty() && !replies_.empty()) on_output_();
}

void Session::end_input() {
  if (!input_.empty()) {
    v1::Refusal reason =
        make_refusal(v1::CODE_MALFORMED_FRAME, "the connection ended in the middle of a frame");
    // It is worth trying again, since a proxy may have cut the connection.
    reason.set_retryable(true);
    close(reason);
  }
  is_closing_ = true;
  on_output_();
}

// Takes whole frames for as long as there is room for them, and gives how many bytes it used.
std::size_t Session::take_frames(std::string_view bytes) {
  using Status = wire::Frame::Status;
  if (admission_ && admission_->grant()->expires != 0) check_expiry();
  ReadRequests read{nullptr, service_.runtime().steady_time(), service_.observer()->now()};
  std::size_t used = 0;
  while (wants_input()) {
    const std::size_t limit = admission_ ? admission_->request_bytes() : limits_.hello_bytes;
    const wire::Frame frame = wire::peek_frame(bytes.substr(used), limit);
    if (frame.status == Status::kMalformed) {
      close(
          make_refusal(v1::CODE_MALFORMED_FRAME, "a frame must start with its length as a varint"));
    } else if (frame.status == Status::kTooLarge) {
      close(make_refusal(v1::CODE_FRAME_TOO_LARGE,
                         "the limit is " + std::to_string(limit) + " bytes for a frame" +
                             (admission_ ? "" : " before hello") + ", and this has " +
                             std::to_string(frame.length),
                         {}, static_cast<double>(limit)));
    }
    if (frame.status != Status::kComplete) break;
    if (const Milliseconds wait = admission_ ? admission_->wait_for_turn(read.steady_time) : 0) {
      pause(wait);
      break;
    }
    if (!read.arena) read.arena = make_arena(bytes.size());
    used += frame.consumed;
    take_request(frame.message, read);
  }
  if (used != 0) keepalive_.restart(read.steady_time);
  if (router_) router_->submit(read);
  return used;
}

void Session::take_request(std::string_view message, ReadRequests& read) {
  auto& request = *google::protobuf::Arena::CreateMessage<v1::Request>(read.arena.get());
  if (!request.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    close(make_refusal(v1::CODE_MALFORMED_FRAME,
                       "the frame is not a baize.v1.Request, or has text that is not UTF-8"));
    return;
  }
  service_.observer()->requested(request.body_case());
  if (!router_) {
    greet(request);
  } else if (!router_->take(request, message.size(), read)) {
    slow_down(message.size());
  }
}

void Session::greet(const v1::Request& request) {
  try {
    Grant grant = check_hello(request, service_);
    subject_ = grant.subject;
    admission_.emplace(service_, std::move(grant), request.hello().client(), channel_);
  } catch (const table::Refused& refused) {
    close(codec::to_message(refused.refusal()));
    return;
  }
  router_.emplace(service_, *admission_, channel_, replies_, watches_);
  if (!is_dealer()) buffer_account_.emplace(service_.buffers(), channel_);
  v1::ServerMessage message;
  message.mutable_reply()->set_id(request.id());
  admission_->write_welcome(*message.mutable_reply()->mutable_welcome());
  replies_.add_notice(message);
}

// Refusing costs something too, so a client that ignores a whole burst of refusals is not read for
// a while. A long request counts as several.
void Session::slow_down(std::size_t frame_bytes) {
  constexpr Milliseconds kPause = 100;
  excess_ += 1 + frame_bytes / kKibibyte;
  if (excess_ < limits_.request_burst) return;
  excess_ = 0;
  pause(kPause);
}

void Session::pause(Milliseconds duration) {
  is_paused_ = true;
  channel_->post_after(duration, [this] {
    is_paused_ = false;
    keepalive_.restart(service_.runtime().steady_time());
    receive({});
    on_output_();
  });
}

void Session::count_buffers(bool has_read) {
  if (!buffer_account_) return;
  buffer_account_->update(input_.capacity() + replies_.bytes() + own_sending_bytes_ + unsent_bytes_,
                          has_read);
}

void Session::set_unsent(std::size_t bytes) {
  const bool has_read = bytes < std::exchange(unsent_bytes_, bytes);
  count_buffers(has_read);
}

void Session::accept_replies(std::vector<ReplyBatch>& batches) {
  for (ReplyBatch& batch : batches) {
    if (batch.requests != 0) service_.observer()->replied(batch.requests, batch.since);
    replies_.add_replies(batch);
    if (!batch.event) continue;
    if (const auto notice = watches_.apply(*batch.event)) replies_.add_notice(*notice);
  }
  count_buffers(false);
  on_table_output_();
}

void Session::produce(std::string& out, std::size_t enough_bytes) {
  const std::size_t size = out.size();
  fill(out, enough_bytes);
  count_buffers(out.size() != size);
}

void Session::fill(std::string& out, std::size_t enough_bytes) {
  while (!is_finished_ && out.size() < enough_bytes) {
    if (sending_.owner) {
      const std::string_view piece = sending_.bytes.substr(0, enough_bytes - out.size());
      out += piece;
      sending_.bytes.remove_prefix(piece.size());
      if (!sending_.bytes.empty()) continue;
      sending_ = {};
      own_sending_bytes_ = 0;
      continue;
    }
    // Replies go first, because a watch's frames must follow the reply that starts it.
    if (take_replies(out, enough_bytes)) continue;

    if (may_watch_) watches_.read(out, enough_bytes, sending_);
    if (watches_.is_too_slow()) {
      close(make_refusal(v1::CODE_TOO_SLOW,
                         "the client reads more slowly than a table that it watches changes", {},
                         static_cast<double>(limits_.laps)));
    }
    if (sending_.owner || out.size() >= enough_bytes) continue;
    if (is_closing_ && replies_.in_flight().requests == 0) finish(out);
    return;
  }
}

bool Session::take_replies(std::string& out, std::size_t enough_bytes) {
  if (replies_.empty()) return false;
  const bool was_full = !has_room();
  std::string frames = replies_.take();
  if (frames.size() <= enough_bytes) {
    out += frames;
  } else {
    sending_.owner = std::make_shared<const std::string>(std::move(frames));
    sending_.bytes = *sending_.owner;
    own_sending_bytes_ = sending_.owner->capacity();
  }
  if (was_full) {
    keepalive_.restart(service_.runtime().steady_time());
    receive({});
  }
  return true;
}

void Session::finish(std::string& out) {
  is_finished_ = true;
  if (!goodbye_) return;
  v1::ServerMessage message;
  *message.mutable_goodbye() = *goodbye_;
  wire::append_frame(out, message);
}

void Session::close(v1::Refusal reason) {
  if (std::exchange(is_closing_, true)) return;
  service_.observer()->refused(reason.code());
  // A server that is stopping still sends what it has. Anyone else could stay by reading slowly.
  may_watch_ = reason.code() == v1::CODE_SHUTTING_DOWN;
  goodbye_ = std::move(reason);
  on_output_();
}

Milliseconds Session::tick() { return std::min(check_expiry(), check_silence()); }

// This check and the next give how long it is until they must be made again.
Milliseconds Session::check_expiry() {
  // Until the hello nothing is known of the token, which may be about to expire.
  constexpr Milliseconds kBeforeHello = 1'000;
  if (!admission_) return kBeforeHello;
  const Milliseconds expires = admission_->grant()->expires;
  if (expires == 0) return limits_.silence_milliseconds;
  const Milliseconds now = service_.runtime().wall_time();
  std::optional<v1::Refusal> reason = why_expired(*admission_->grant(), now);
  if (!reason) return expires - now;
  close(std::move(*reason));
  may_watch_ = false;
  return limits_.silence_milliseconds;
}

Milliseconds Session::check_silence() {
  // A client is not silent while the server is the one that does not read.
  if (!wants_input()) return keepalive_.ping_delay();

  const auto [action, wait] = keepalive_.check(service_.runtime().steady_time(), is_admitted());
  if (action == Keepalive::Action::kTimeOut) {
    const Milliseconds limit = keepalive_.limit(is_admitted());
    close(make_refusal(v1::CODE_TIMED_OUT,
                       std::string(is_admitted() ? "no whole request" : "no hello") +
                           " came within " + std::to_string(limit) + " ms",
                       {}, static_cast<double>(limit)));
  } else if (action == Keepalive::Action::kPing) {
    v1::ServerMessage message;
    message.mutable_ping();
    replies_.add_notice(message);
    on_output_();
  }
  return wait;
}

}  // namespace baize::service
