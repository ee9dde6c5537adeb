#include "service/tables/maintenance.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace baize::service {
namespace {

void count_by_name(TablesContext& context) {
  constexpr std::size_t kNamesAtOnce = 1'000;
  for (auto found = context.store.list("", kNamesAtOnce); !found.empty();
       found = context.store.list(found.back().table, kNamesAtOnce)) {
    for (const store::Listed& listed : found) context.counter.correct(listed.table, true);
  }
}

// Other nodes create and delete tables too.
void keep_counting(TablesContext& context) {
  constexpr Milliseconds kCountInterval = 2'000;
  try {
    context.counter.recount(context.cluster->count_listed());
  } catch (const store::Failure& failure) {
    spdlog::debug("the tables cannot be counted: {}", failure.what());
  }
  context.runtime.store_strand().post_after(kCountInterval, [&context] { keep_counting(context); });
}

// A deleted table's name stays in the store for as long as its keys live, or its records.
void keep_purging(TablesContext& context) {
  try {
    const Milliseconds now = context.runtime.wall_time();
    context.store.purge(now - std::min<Milliseconds>(now, context.limits.key_milliseconds));
  } catch (const store::Failure& failure) {
    spdlog::warn("deleted tables cannot be purged yet: {}", failure.what());
  }
  context.runtime.store_strand().post_after(context.limits.key_milliseconds,
                                            [&context] { keep_purging(context); });
}

// Expired documents go in small steps, with a pause after each in which commits have the store.
void keep_purging_documents(TablesContext& context) {
  constexpr Milliseconds kPause = 5;
  constexpr Milliseconds kInterval = 10'000;
  Milliseconds delay = kInterval;
  try {
    if (context.store.purge_documents(context.runtime.wall_time())) delay = kPause;
  } catch (const store::Failure& failure) {
    spdlog::warn("old records cannot be purged yet: {}", failure.what());
  }
  context.runtime.store_strand().post_after(delay, [&context] { keep_purging_documents(context); });
}

}  // namespace

void start_maintenance(TablesContext& context) {
  if (context.cluster == nullptr) {
    count_by_name(context);
  } else {
    context.counter.recount(0);
    keep_counting(context);
  }
  context.runtime.store_strand().post([&context] {
    keep_purging_documents(context);
    keep_purging(context);
  });
}

}  // namespace baize::service
