#include "connection.hpp"

#include <algorithm>

#include "baize/client/requests.hpp"
#include "baize/wire/framing.hpp"
#include "baize/wire/text.hpp"
#include "inspect.hpp"
#include "timing.hpp"

namespace baize::client::detail {
namespace {

// The largest frame to accept until the server has stated its limit.
constexpr std::size_t kWelcomeBytes = std::size_t{64} * 1024;
// The hello and the pings have this id. The pipeline's ids start at 1.
constexpr std::uint64_t kOwnId = 0;
// Renewals have the largest id there is.
constexpr std::uint64_t kRenewalId = (std::uint64_t{1} << 53U) - 1;

}  // namespace

Connection::Connection(std::uint64_t number, Node& node, const Shared& shared, Time now)
    : number_(number),
      node_(node),
      shared_(shared),
      credentials_(shared.options, shared.token),
      timer_(after(now, shared.options.connect_timeout)) {}

void Connection::received(std::string_view bytes) {
  input_ += bytes;
  has_input_grown_ = true;
}

// Requests wait for the welcome. By then the node has closed this client's older connections, so no
// earlier try of a command can be applied there after the refusal of a later one.
void Connection::greet(Time now) {
  if (has_ended_ || !std::exchange(has_just_opened_, false)) return;
  std::string token;
  try {
    token = credentials_.for_hello();
  } catch (...) {
    lose(unavailable("fresh_token threw an exception"));
    throw;
  }
  if (!may_send(token)) return;
  v1::Request hello;
  hello.mutable_hello()->set_token(std::move(token));
  hello.mutable_hello()->set_client(shared_.client_name);
  hello.mutable_hello()->set_version(wire::kProtocolVersion);
  wire::append_frame(node_.output, hello);
  timer_ = after(now, shared_.options.connect_timeout);
}

// The callback that gave the token may have closed the client.
bool Connection::may_send(const std::string& token) {
  if (!wire::is_utf8(token)) lose(refusal(v1::CODE_BAD_TOKEN, "the token is not UTF-8 text"));
  return !has_ended_;
}

bool Connection::read_frame(Time now) {
  if (has_ended_) return false;
  // Part of a frame counts too, since a large one can be long on its way.
  if (std::exchange(has_input_grown_, false) && is_welcomed_) heard(now);
  if (pack_reader_ && pack_reader_->has_next()) {
    read_pack();
    return true;
  }

  const wire::Frame frame = wire::peek_frame(std::string_view(input_).substr(input_read_),
                                             std::max<std::size_t>(kWelcomeBytes, frame_bytes_));
  if (frame.status == wire::Frame::Status::kIncomplete) {
    input_.erase(0, std::exchange(input_read_, 0));
    return false;
  }
  v1::ServerMessage message;
  if (frame.status != wire::Frame::Status::kComplete ||
      !message.ParseFromArray(frame.message.data(), static_cast<int>(frame.message.size()))) {
    lose(refusal(v1::CODE_MALFORMED_FRAME,
                 "the server sent something that is not the Baize protocol", true));
    return false;
  }
  input_read_ += frame.consumed;
  take(message, now);
  return true;
}

void Connection::take(v1::ServerMessage& message, Time now) {
  const v1::Reply& reply = message.reply();
  if (message.has_goodbye()) return lose(message.goodbye());
  if (!is_welcomed_) {
    if (reply.has_refusal()) lose(reply.refusal());
    if (reply.has_welcome()) welcomed(reply.welcome(), now);
    return;
  }
  is_proven_ = true;
  if (message.has_pack()) {
    pack_.Swap(message.mutable_pack());
    pack_reader_.emplace(pack_);
    return read_pack();
  }
  if (reply.has_pong()) node_.clock.set(reply.pong().time(), now);
  // The answer to a ping corrects the clock by which a key's time was misjudged.
  const v1::Code code = reply.refusal().code();
  if (message.has_ping() || code == v1::CODE_KEY_TOO_OLD || code == v1::CODE_KEY_IN_FUTURE)
    wire::append_frame(node_.output, ping());
  if (reply.id() == kRenewalId) return take_renewal(reply, now);
  if (!message.has_reply() || reply.id() != kOwnId) shared_.listener.on_message(*this, message);
}

void Connection::read_pack() {
  if (!shared_.listener.on_pack(*this, *pack_reader_)) pack_reader_.reset();
}

void Connection::take_renewal(const v1::Reply& reply, Time now) {
  if (reply.has_welcome()) {
    welcomed(reply.welcome(), now);
  } else if (reply.refusal().retryable()) {
    credentials_.offer_again(after(now, pause(shared_.options, 1, shared_.random)));
  } else if (reply.refusal().code() != v1::CODE_TOKEN_EXPIRED) {
    // A hello takes what a renewal cannot, such as another role, or else says what is wrong.
    v1::Refusal reason = reply.refusal();
    reason.set_retryable(true);
    lose(std::move(reason));
  }
}

void Connection::welcomed(const v1::Welcome& welcome, Time now) {
  is_welcomed_ = true;
  frame_bytes_ = welcome.limits().frame_bytes();
  node_.clock.set(welcome.time(), now);
  heard(now);
  credentials_.welcomed(welcome, now);
  shared_.listener.on_welcome(*this, welcome);
}

void Connection::heard(Time now) {
  ping_timeout_.reset();
  heard_at_ = now;
  timer_ = after(now, shared_.options.ping_interval);
}

void Connection::run_timers(Time now) {
  if (closed_by_) lose(*closed_by_);
  if (!has_ended_ && now >= next_check()) check_on_server(now);
  if (!has_ended_ && is_welcomed_) renew(now);
}

Time Connection::next_timer() const {
  if (has_ended_) return kNever;
  return std::min(next_check(), is_welcomed_ ? credentials_.next_renewal() : kNever);
}

// A node that was given up in haste may only have been far away, or busy with a large request. So
// it gets the full time on its next connection.
bool Connection::has_alternative() const { return !node_.was_silent && shared_.nodes.count() > 1; }

Time Connection::next_check() const {
  if (node_.owed == 0 || ping_timeout_ || !has_alternative()) return timer_;
  return std::min(timer_, after(std::max(heard_at_, node_.owed_since), patience(shared_.options)));
}

void Connection::check_on_server(Time now) {
  const Options& options = shared_.options;
  if (!is_welcomed_) {
    lose(unavailable("the server did not answer within " + in_words(options.connect_timeout)));
  } else if (ping_timeout_) {
    node_.was_silent = true;
    lose(unavailable("the server did not answer a ping within " + in_words(*ping_timeout_)));
  } else {
    wire::append_frame(node_.output, ping());
    ping_timeout_ =
        std::min(options.ping_timeout, has_alternative() ? options.failover_timeout : kForever);
    timer_ = after(now, *ping_timeout_);
  }
}

void Connection::renew(Time now) {
  std::optional<std::string> token = credentials_.for_renewal(now);
  if (!token || !may_send(*token)) return;
  v1::Request request;
  request.set_id(kRenewalId);
  request.mutable_renew()->set_token(std::move(*token));
  wire::append_frame(node_.output, request);
}

void Connection::lose(v1::Refusal reason) {
  if (has_ended_) return;
  // No other client has this one's name, so it has reached the same node by another connection.
  if (reason.code() == v1::CODE_SUPERSEDED || credentials_.may_mend(reason.code()))
    reason.set_retryable(true);
  shared_.listener.on_lost(*this, std::move(reason));
}

}  // namespace baize::client::detail
