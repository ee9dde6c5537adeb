#include "service/tables/fair_share.hpp"

#include <string>

#include "codec/refusal.hpp"

namespace baize::service {
namespace {

// Anonymous watchers wait and are not refused. An unwatch only lightens the load, and a watch that
// asks for a snapshot by itself could not be told to try again.
bool is_refused_in_debt(const QueuedRequest& request) {
  return request.batch.budget && !request.batch.grant->is_anonymous() &&
         request.item.ticket == kNoTicket && !request.item.request->has_unwatch();
}

}  // namespace

std::optional<v1::Refusal> refuse_before_work(const QueuedRequest& request,
                                              TablesContext& context) {
  const RequestBatch& batch = request.batch;
  if (request.item.ticket == kNoTicket) context.observer.dequeued(batch.since);
  if (batch.from->is_cut_off()) return batch.from->why_cut_off();
  if (!is_refused_in_debt(request) ||
      batch.budget->time_in_debt(context.runtime.steady_time()) == 0) {
    return std::nullopt;
  }
  context.observer.work_refused(Observer::WorkLimit::kPerSecond);
  return over_work_limit(context.limits);
}

v1::Refusal over_work_limit(const Limits& limits) {
  const std::size_t limit = limits.work_per_second;
  return codec::make_refusal(
      v1::CODE_RATE_LIMITED,
      "the limit is " + std::to_string(limit) + " units of work a second for a subject", {},
      static_cast<double>(limit));
}

WorkMeter start_meter(const QueuedRequest& request, const Limits& limits) {
  // The simplest request costs as much as meeting this many chips.
  constexpr std::size_t kMetByRequest = 16;
  WorkMeter work = request.batch.budget ? WorkMeter(limits.work_per_request) : WorkMeter();
  work.meet(kMetByRequest);
  work.scan(request.item.weight.request_bytes / 2);
  return work;
}

}  // namespace baize::service
