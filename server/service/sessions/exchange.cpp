#include "service/sessions/exchange.hpp"

#include <utility>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "service/request_kinds.hpp"
#include "service/sessions/access.hpp"
#include "service/tables/fair_share.hpp"

namespace baize::service {
namespace {

void refuse_if_it_needs_a_connection(const v1::Request& request) {
  const RequestKind kind = kind_of(request);
  if (kind.route == Route::kHello || kind.route == Route::kRenew) {
    codec::refuse(v1::CODE_INVALID_ARGUMENT,
                  "is for TCP and WebSocket alone; here each request brings its own token",
                  table::Field(kind.name));
  }
  if (kind.route == Route::kWatch || kind.route == Route::kUnwatch) {
    codec::refuse(v1::CODE_INVALID_ARGUMENT,
                  "is for TCP and WebSocket alone, since updates need a connection that lasts",
                  table::Field(kind.name));
  }
}

}  // namespace

Exchange::Exchange(Service& service, std::shared_ptr<Strand> strand, const std::string& token,
                   Task on_change)
    : service_(service),
      on_change_(std::move(on_change)),
      channel_(std::make_shared<SessionChannel>(
          std::move(strand),
          SessionChannel::Handlers{
              .on_replies = [this](std::vector<ReplyBatch>& batches) { accept_replies(batches); },
              // Nothing supersedes a client that has no name, so this can only be an eviction.
              .on_close =
                  [this](v1::Refusal reason) {
                    service_.observer()->refused(reason.code());
                    eviction_ = std::move(reason);
                    on_change_();
                  }})),
      admission_(service,
                 authenticate(token, service.keyring(), service.runtime().wall_time(),
                              service.limits(), table::Field("token")),
                 /*client=*/"", channel_),
      watches_(service.limits(), service.observer(), {}),
      router_(service, admission_, channel_, replies_, watches_) {
  if (!grant().is_dealer()) buffer_account_.emplace(service.buffers(), channel_);
}

Exchange::~Exchange() { channel_->detach(); }

void Exchange::send(std::size_t bytes, Decode decode) {
  if (const Milliseconds wait = admission_.wait_for_turn(service_.runtime().steady_time())) {
    channel_->post_after(
        wait, [this, bytes, decode = std::move(decode)] { decode_and_route(bytes, decode); });
  } else {
    decode_and_route(bytes, decode);
  }
}

void Exchange::decode_and_route(std::size_t bytes, const Decode& decode) {
  ReadRequests read{make_arena(bytes), service_.runtime().steady_time(),
                    service_.observer()->now()};
  auto& request = *google::protobuf::Arena::CreateMessage<v1::Request>(read.arena.get());
  const auto refuse = [this, &request](const v1::Refusal& refusal) {
    service_.observer()->refused(refusal.code());
    replies_.add_notice(codec::refusal_reply(request.id(), refusal));
  };
  try {
    if (const auto reason = why_not_now(read.steady_time)) {
      refuse(*reason);
    } else {
      decode(request);
      service_.observer()->requested(request.body_case());
      refuse_if_it_needs_a_connection(request);
      router_.take_within_rate(request, request.ByteSizeLong(), read);
      router_.submit(read);
    }
  } catch (const table::Refused& refused) {
    refuse(codec::to_message(refused.refusal()));
  }
  count_buffers();
  if (!replies_.empty()) on_change_();
}

// Counts the request against the rate limit, and gives a refusal if it may not even be decoded.
std::optional<v1::Refusal> Exchange::why_not_now(Milliseconds steady_time) {
  // The request may have come long after its token.
  if (auto reason = why_expired(grant(), service_.runtime().wall_time())) return reason;
  if (!admission_.take_request(steady_time)) return over_rate_limit(service_.limits());
  // An anonymous watcher has waited for its turn, and is never refused for work.
  if (grant().is_dealer() || grant().is_anonymous() ||
      admission_.work_budget()->time_in_debt(steady_time) == 0) {
    return std::nullopt;
  }
  service_.observer()->work_refused(Observer::WorkLimit::kPerSecond);
  return over_work_limit(service_.limits());
}

void Exchange::accept_replies(std::vector<ReplyBatch>& batches) {
  for (ReplyBatch& batch : batches) {
    service_.observer()->replied(batch.requests, batch.since);
    replies_.add_replies(batch);
  }
  count_buffers();
  on_change_();
}

std::optional<v1::Reply> Exchange::take_reply() {
  if (replies_.empty()) return std::nullopt;
  const std::string frames = replies_.take();
  const wire::Frame frame = wire::peek_frame(frames, frames.size());
  BAIZE_ASSERT(frame.consumed == frames.size());
  v1::ServerMessage message;
  // Protobuf writes text that is not UTF-8, and then cannot read it back. Such a slip in the
  // wording of some reply must not give clients a way to end the process.
  if (!message.ParseFromArray(frame.message.data(), static_cast<int>(frame.message.size()))) {
    message = codec::refusal_reply(
        0, codec::make_refusal(v1::CODE_OUTCOME_UNKNOWN, "the server cannot read its own reply"));
  }
  return std::move(*message.mutable_reply());
}

void Exchange::charge(std::uint64_t work) {
  service_.observer()->worked(work);
  if (const auto& budget = admission_.work_budget())
    budget->charge(work, service_.runtime().steady_time());
}

void Exchange::set_held(std::size_t bytes) {
  held_bytes_ = bytes;
  count_buffers();
}

void Exchange::count_buffers() {
  if (buffer_account_) buffer_account_->update(held_bytes_ + replies_.bytes(), false);
}

}  // namespace baize::service
