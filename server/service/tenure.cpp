#include "service/tenure.hpp"

#include <spdlog/spdlog.h>

#include <string>
#include <utility>

namespace baize::service {
namespace {

// Tables check the lease before each answer. This is for those that have only watchers.
constexpr Milliseconds kLeaseCheckInterval = 50;
constexpr Milliseconds kCountInterval = 2'000;

}  // namespace

Tenure::Tenure(Context& context, Task on_change)
    : context_(context),
      on_change_(std::move(on_change)),
      strand_(context.runtime.make_strand()),
      term_(context.cluster->term()) {
  context.callers.enter_term(term_);
  context.census.recount(0);
  count_tables();
  strand_->post([this] { check_lease(); });
}

void Tenure::check_lease() {
  const std::string trouble = context_.cluster->trouble();
  if (has_trouble_ == trouble.empty()) {
    has_trouble_ = !trouble.empty();
    if (has_trouble_) {
      spdlog::error("the database is out of reach: {}", trouble);
    } else {
      spdlog::info("the database is within reach again");
    }
  }
  if (const std::uint64_t term = context_.cluster->term(); std::exchange(term_, term) != term) {
    if (term == 0) {
      spdlog::warn("this node's lease has ended, so it serves no table");
    } else {
      spdlog::info("this node has a lease again");
      context_.callers.enter_term(term);
    }
    on_change_();
  }
  strand_->post_after(kLeaseCheckInterval, [this] { check_lease(); });
}

void Tenure::count_tables() {
  try {
    context_.census.recount(context_.cluster->count_listed());
  } catch (const store::Failure& failure) {
    spdlog::debug("the tables cannot be counted: {}", failure.what());
  }
  context_.runtime.store_strand().post_after(kCountInterval, [this] { count_tables(); });
}

}  // namespace baize::service
