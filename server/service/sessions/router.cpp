#include "service/sessions/router.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "codec/fingerprint.hpp"
#include "codec/refusal.hpp"
#include "service/request_kinds.hpp"
#include "service/sessions/access.hpp"
#include "service/sessions/envelope.hpp"

namespace baize::service {
namespace {

// A parsed message takes about this many times the size of its encoding.
constexpr std::size_t kParsedGrowth = 8;

Weight weight_of(const v1::Request& request, std::size_t frame_bytes, const Grant& grant,
                 const Limits& limits) {
  const auto reply_bytes = kind_of(request).reply_bytes;
  Weight weight{kParsedGrowth * frame_bytes,
                reply_bytes == nullptr ? 0 : reply_bytes(request, limits)};
  // Anonymous watchers queue together and are never refused. So their watches weigh as much as
  // queries, or else one connection could put hundreds of snapshots ahead of all the others.
  if (grant.is_anonymous() && request.has_watch()) weight.reply_bytes = limits.page_bytes();
  return weight;
}

}  // namespace

v1::Refusal over_rate_limit(const Limits& limits) {
  return codec::make_refusal(v1::CODE_RATE_LIMITED,
                             "the limit is " + std::to_string(limits.requests_per_second) +
                                 " requests a second, in bursts of " +
                                 std::to_string(limits.request_burst),
                             {}, static_cast<double>(limits.requests_per_second));
}

std::shared_ptr<google::protobuf::Arena> make_arena(std::size_t input_bytes) {
  google::protobuf::ArenaOptions options;
  options.start_block_size = options.max_block_size =
      std::clamp(kParsedGrowth * input_bytes, kKibibyte, 64 * kKibibyte);
  return std::make_shared<google::protobuf::Arena>(options);
}

bool Router::take(v1::Request& request, std::size_t frame_bytes, ReadRequests& read) {
  if (!admission_.take_request(read.steady_time)) {
    refuse(request.id(), over_rate_limit(service_.limits()), expect_reply(request, frame_bytes));
    return false;
  }
  take_within_rate(request, frame_bytes, read);
  return true;
}

Weight Router::expect_reply(const v1::Request& request, std::size_t frame_bytes) {
  const Weight weight = weight_of(request, frame_bytes, *admission_.grant(), service_.limits());
  replies_.expect(weight);
  return weight;
}

void Router::take_within_rate(v1::Request& request, std::size_t frame_bytes, ReadRequests& read) {
  const Weight weight = expect_reply(request, frame_bytes);
  try {
    check_envelope(request, service_.limits());
    authorize(*admission_.grant(), request);
    route(request, weight, read);
  } catch (const table::Refused& refused) {
    v1::Refusal refusal = codec::to_message(refused.refusal());
    // Every try of a command has the same envelope, but for its lowest unanswered counter.
    if (refusal.code() == v1::CODE_INVALID_ARGUMENT && request.key().first_sent() != 0 &&
        refusal.field() != "key.lowest_unanswered") {
      refusal.set_settles(v1::SETTLES_FOR_GOOD);
    }
    refuse(request.id(), refusal, weight);
  }
}

void Router::route(v1::Request& request, const Weight& weight, ReadRequests& read) {
  const RequestBatch::Item item{&request, request.has_key() ? codec::fingerprint(request) : 0,
                                weight, kNoTicket};
  v1::ServerMessage message;
  switch (kind_of(request).route) {
    case Route::kHello:
      codec::refuse(v1::CODE_INVALID_ARGUMENT, "was sent already", table::Field("hello"));
    case Route::kPing:
      message.mutable_reply()->mutable_pong()->set_time(service_.runtime().wall_time());
      break;
    case Route::kRenew:
      admission_.renew(request.renew().token(), watches_.tables());
      admission_.write_welcome(*message.mutable_reply()->mutable_welcome());
      break;
    case Route::kListTables:
      add_to_batch("", item, read);
      return;
    case Route::kWatch:
      watches_.reserve(request.table());
      [[fallthrough]];
    case Route::kUnwatch:
    case Route::kQuery:
    case Route::kCommand:
      add_to_batch(request.table(), item, read);
      return;
    case Route::kUnknown:
      break;
  }
  BAIZE_ASSERT(message.has_reply());
  message.mutable_reply()->set_id(request.id());
  replies_.add_reply(message, weight);
}

void Router::add_to_batch(std::string_view table, const RequestBatch::Item& item,
                          ReadRequests& read) {
  const auto [batch, is_new] = read.by_table.try_emplace(table);
  if (is_new) {
    batch->second = {channel_,   admission_.grant(), admission_.work_budget(),
                     read.since, read.arena,         {}};
  }
  batch->second.items.push_back(item);
}

void Router::submit(ReadRequests& read) {
  for (auto& [table, batch] : read.by_table) {
    if (!admission_.grant()->is_dealer()) weigh_arena(batch, read.by_table.size());
    if (table.empty()) {
      service_.lister().submit(std::move(batch));
    } else {
      const std::string& name = batch.items.front().request->table();
      service_.tables().submit(name, std::move(batch));
    }
  }
}

// A batch keeps the arena of its whole read in memory, however small its own requests are. So the
// `batches` of one read share what their requests do not account for.
void Router::weigh_arena(RequestBatch& batch, std::size_t batches) {
  std::size_t counted = 0;
  for (const RequestBatch::Item& item : batch.items) counted += item.weight.request_bytes;
  const std::size_t allocated = batch.arena->SpaceAllocated();
  const Weight rest{(allocated - std::min(allocated, counted)) / batches, 0};
  batch.items.back().weight += rest;
  replies_.add_weight(rest);
}

void Router::ask_for_snapshot(const std::string& table, WatchOptions options, Ticket ticket) {
  RequestBatch batch{channel_, admission_.grant(), admission_.work_budget(), {}, make_arena(0), {}};
  auto& request = *google::protobuf::Arena::CreateMessage<v1::Request>(batch.arena.get());
  request.set_table(table);
  request.mutable_watch()->set_include_covered(options.includes_covered);
  request.mutable_watch()->set_packs(options.takes_packs);
  batch.items.push_back({&request, 0, {}, ticket});
  service_.tables().submit(table, std::move(batch));
}

void Router::refuse(std::uint64_t id, const v1::Refusal& refusal, const Weight& weight) {
  service_.observer()->refused(refusal.code());
  replies_.add_reply(codec::refusal_reply(id, refusal), weight);
}

}  // namespace baize::service
