#pragma once

// Decides whether a queued request may run, and how much work it may take.

#include <optional>

#include "baize/v1/baize.pb.h"
#include "base/work_meter.hpp"
#include "service/tables/batches.hpp"
#include "service/tables/context.hpp"

namespace baize::service {

// Gives a refusal if the request's session has been cut off, or its subject is in debt for work.
// Call this when the request's turn has come.
std::optional<v1::Refusal> refuse_before_work(const QueuedRequest& request, TablesContext& context);

// Makes the refusal for a subject that is in debt for work.
v1::Refusal over_work_limit(const Limits& limits);

// Makes the meter for a request, with the work of reading it already counted.
WorkMeter start_meter(const QueuedRequest& request, const Limits& limits);

}  // namespace baize::service
