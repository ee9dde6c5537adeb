#include "service/peer.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "baize/wire/framing.hpp"
#include "service/outbox.hpp"
#include "service/requests.hpp"
#include "service/service.hpp"
#include "service/welcome.hpp"
#include "table/refusal.hpp"

namespace baize::service {
namespace {

using google::protobuf::Arena;
using table::make_refusal;

// What a connection's requests in flight may weigh together, in frames.
constexpr std::size_t kWindowFrames = 8;

std::shared_ptr<Arena> make_arena(std::size_t input_bytes) {
  google::protobuf::ArenaOptions options;
  options.start_block_size = options.max_block_size =
      std::clamp(8 * input_bytes, kKibibyte, 64 * kKibibyte);
  return std::make_shared<Arena>(options);
}

}  // namespace

class Peer::Inbox : public Mailbox, public std::enable_shared_from_this<Inbox> {
 public:
  Inbox(Peer& peer, std::shared_ptr<Strand> strand) : peer_(&peer), strand_(std::move(strand)) {}

  void deliver(Delivery delivery) override {
    strand_->post([self = shared_from_this(), delivery = std::move(delivery)]() mutable {
      if (self->peer_ != nullptr) self->peer_->accept(delivery);
    });
  }

  void wake() override {
    if (is_waking_.exchange(true)) return;
    strand_->post([self = shared_from_this()] {
      self->is_waking_ = false;
      if (self->peer_ != nullptr) self->peer_->on_news_();
    });
  }

  void detach() { peer_ = nullptr; }

 private:
  Peer* peer_;
  std::shared_ptr<Strand> strand_;
  std::atomic<bool> is_waking_ = false;
};

Peer::Peer(Service& service, std::shared_ptr<Strand> strand, Task on_news)
    : service_(service),
      runtime_(service.context().runtime),
      limits_(service.context().limits),
      on_news_(std::move(on_news)),
      inbox_(std::make_shared<Inbox>(*this, std::move(strand))),
      last_heard_(runtime_.steady_time()),
      watches_(limits_, std::bind_front(&Peer::ask_for_snapshot, this)) {}

Peer::~Peer() { inbox_->detach(); }

bool Peer::has_room() const {
  return owed_.requests < limits_.requests_in_flight &&
         owed_.weight < kWindowFrames * limits_.frame_bytes;
}

std::size_t Peer::most_request_bytes() const {
  return is_greeted_ ? limits_.frame_bytes : limits_.hello_bytes;
}

void Peer::receive(std::string_view bytes) {
  if (is_closing_) return;
  if (input_.empty()) {
    input_ = bytes.substr(take_frames(bytes));
  } else {
    input_.append(bytes);
    input_.erase(0, take_frames(input_));
  }
  if (input_.empty() || is_closing_) std::string().swap(input_);
  if (!bytes.empty() && !replies_.empty()) on_news_();
}

void Peer::end_input() {
  if (!input_.empty())
    close(make_refusal(v1::CODE_MALFORMED_FRAME, "the connection ended in the middle of a frame"));
  is_closing_ = true;
  on_news_();
}

// Gives how many of the bytes it used.
std::size_t Peer::take_frames(std::string_view bytes) {
  using Status = wire::Frame::Status;
  Reading reading;
  std::size_t used = 0;
  while (wants_input()) {
    const std::size_t limit = most_request_bytes();
    const wire::Frame frame = wire::peek_frame(bytes.substr(used), limit);
    if (frame.status == Status::kMalformed) {
      close(
          make_refusal(v1::CODE_MALFORMED_FRAME, "a frame must start with its length as a varint"));
    } else if (frame.status == Status::kTooLarge) {
      close(make_refusal(v1::CODE_FRAME_TOO_LARGE,
                         "the limit is " + std::to_string(limit) + " bytes for a frame" +
                             (is_greeted_ ? "" : " before hello") + ", and this has " +
                             std::to_string(frame.length),
                         {}, static_cast<double>(limit)));
    }
    if (frame.status != Status::kComplete) break;
    if (!reading.arena) reading.arena = make_arena(bytes.size());
    used += frame.consumed;
    take_request(frame.message, reading);
  }
  if (used != 0) {
    last_heard_ = runtime_.steady_time();
    has_pinged_ = false;
  }
  for (auto& entry : reading.by_table) {
    const std::string& table = entry.second.items.front().request->table();
    service_.submit(table, std::move(entry.second));
  }
  return used;
}

void Peer::take_request(std::string_view message, Reading& reading) {
  auto& request = *Arena::CreateMessage<v1::Request>(reading.arena.get());
  if (!request.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    close(make_refusal(v1::CODE_MALFORMED_FRAME,
                       "the frame is not a baize.v1.Request, or has text that is not UTF-8"));
    return;
  }
  if (!is_greeted_) {
    greet(request);
    return;
  }
  const std::size_t its_weight = weight(request, message.size(), limits_);
  ++owed_.requests;
  owed_.weight += its_weight;
  try {
    route(request, its_weight, reading);
  } catch (const table::Refused& refused) {
    append_refusal(replies_, request.id(), refused.refusal());
    ++answered_.requests;
    answered_.weight += its_weight;
  }
}

void Peer::greet(const v1::Request& request) {
  if (!request.has_hello()) {
    close(make_refusal(v1::CODE_HELLO_REQUIRED, "the first request must be a hello"));
    return;
  }
  if (request.hello().version() != wire::kProtocolVersion) {
    const table::Field hello("hello");
    close(make_refusal(v1::CODE_UNSUPPORTED_VERSION, "this server speaks version 1",
                       hello.child("version"), wire::kProtocolVersion));
    return;
  }
  is_greeted_ = true;
  v1::ServerMessage message;
  message.mutable_reply()->set_id(request.id());
  write_welcome(limits_, runtime_.wall_time(), *message.mutable_reply()->mutable_welcome());
  wire::append_frame(replies_, message);
}

void Peer::route(v1::Request& request, std::size_t weight, Reading& reading) {
  check_envelope(request, limits_);
  if (request.has_hello())
    table::refuse(v1::CODE_INVALID_ARGUMENT, "was sent already", table::Field("hello"));
  if (request.has_ping()) {
    v1::ServerMessage message;
    message.mutable_reply()->set_id(request.id());
    message.mutable_reply()->mutable_pong()->set_time(runtime_.wall_time());
    reply(message, weight);
    return;
  }
  if (request.has_list_tables()) {
    service_.list_tables(request, weight, inbox_);
    return;
  }

  if (request.has_watch()) watches_.reserve(request.table());
  Submission& submission = reading.by_table[request.table()];
  if (submission.items.empty()) submission = {inbox_, subject_, reading.arena, {}};
  submission.items.push_back({&request, request.has_key() ? fingerprint(request) : 0, weight, 0});
}

void Peer::ask_for_snapshot(const std::string& table, bool include_covered, std::uint64_t ticket) {
  Submission submission{inbox_, subject_, make_arena(0), {}};
  auto& request = *Arena::CreateMessage<v1::Request>(submission.arena.get());
  request.set_table(table);
  request.mutable_watch()->set_include_covered(include_covered);
  submission.items.push_back({&request, 0, 0, ticket});
  service_.submit(table, std::move(submission));
}

void Peer::reply(const v1::ServerMessage& message, std::size_t weight) {
  wire::append_frame(replies_, message);
  ++answered_.requests;
  answered_.weight += weight;
}

void Peer::accept(Delivery& delivery) {
  if (replies_.empty()) {
    replies_ = std::move(delivery.frames);
  } else {
    replies_ += delivery.frames;
  }
  answered_.requests += delivery.requests;
  answered_.weight += delivery.weight;
  if (delivery.news) watches_.hear(*delivery.news, replies_);
  on_news_();
}

void Peer::produce(std::string& out, std::size_t enough_bytes) {
  while (!is_finished_ && out.size() < enough_bytes) {
    if (sending_.owner) {
      const std::string_view piece = sending_.bytes.substr(0, enough_bytes - out.size());
      out += piece;
      sending_.bytes.remove_prefix(piece.size());
      if (sending_.bytes.empty()) sending_ = {};
      continue;
    }
    // Replies go first: a watch's frames must follow the reply that starts it.
    if (take_replies(out, enough_bytes)) continue;

    watches_.read(out, enough_bytes, sending_);
    if (watches_.is_too_slow()) {
      close(make_refusal(v1::CODE_TOO_SLOW,
                         "the client reads more slowly than a table that it watches changes", {},
                         static_cast<double>(limits_.laps)));
    }
    if (sending_.owner || out.size() >= enough_bytes) continue;
    if (is_closing_ && owed_.requests == 0) finish(out);
    return;
  }
}

bool Peer::take_replies(std::string& out, std::size_t enough_bytes) {
  if (replies_.empty()) return false;
  std::string frames = std::exchange(replies_, {});
  if (frames.size() <= enough_bytes) {
    out += frames;
  } else {
    sending_.owner = std::make_shared<const std::string>(std::move(frames));
    sending_.bytes = *sending_.owner;
  }
  const bool was_full = !has_room();
  owed_.requests -= answered_.requests;
  owed_.weight -= answered_.weight;
  answered_ = {};
  if (was_full) {
    last_heard_ = runtime_.steady_time();
    receive({});
  }
  return true;
}

void Peer::finish(std::string& out) {
  is_finished_ = true;
  if (!goodbye_) return;
  v1::ServerMessage message;
  *message.mutable_goodbye() = *goodbye_;
  wire::append_frame(out, message);
}

void Peer::close(v1::Refusal reason) {
  if (std::exchange(is_closing_, true)) return;
  goodbye_ = std::move(reason);
  on_news_();
}

Milliseconds Peer::tick() {
  const Milliseconds limit =
      is_greeted_ ? limits_.silence_milliseconds : limits_.hello_milliseconds;
  const Milliseconds half = (limits_.silence_milliseconds + 1) / 2;
  // A client is not silent while the server is the one that does not read.
  if (!wants_input()) return half;

  const Milliseconds silence = runtime_.steady_time() - last_heard_;
  if (silence >= limit) {
    close(make_refusal(v1::CODE_TIMED_OUT,
                       std::string(is_greeted_ ? "no whole request" : "no hello") +
                           " came within " + std::to_string(limit) + " ms",
                       {}, static_cast<double>(limit)));
    return half;
  }
  if (!is_greeted_) return std::min(limit - silence, half);
  if (silence < half) return half - silence;
  if (!std::exchange(has_pinged_, true)) {
    v1::ServerMessage message;
    message.mutable_ping();
    wire::append_frame(replies_, message);
    on_news_();
  }
  return limit - silence;
}

}  // namespace baize::service
