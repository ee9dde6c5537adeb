#include "service/tables/live_table.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "service/tables/responder.hpp"

namespace baize::service {
namespace {

// A table waits this long before it tries a failing store again.
constexpr Milliseconds kRetryDelay = 250;
// After this much work a table ends its turn: it starts a commit, and lets other tasks have the
// thread before it goes on with its queue.
constexpr std::uint64_t kWorkPerTurn = 10'000;

}  // namespace

LiveTable::LiveTable(TablesContext& context, std::string name, Retire retire)
    : context_(context),
      name_(std::move(name)),
      retire_(std::move(retire)),
      strand_(context.runtime.make_strand()),
      queue_(context.runtime, *this, [this] { advance(); }),
      watchers_(context.runtime, *this, context.limits.watch_milliseconds),
      publisher_(name_, context.limits, watchers_),
      pipeline_(context.committer, *this, context.limits.uncommitted_bytes,
                {.make_write =
                     [this](std::string entries) {
                       return journal_->make_write(std::move(entries), *state_,
                                                   context_.runtime.wall_time());
                     },
                 .publish = [this](const UpdateBatch& updates) { publisher_.publish(updates); },
                 .on_committed = [this] { advance(); },
                 // The state may now be ahead of the store, so only the store can say what is true.
                 .on_failed =
                     [this] {
                       discard_state();
                       start_loading();
                     }}),
      round_timer_(context.runtime, *this, [this] { check_deadline(); }),
      idle_timer_(context.runtime, *this, context.limits.idle_milliseconds,
                  [this] {
                    return phase_ == Phase::kRetired ||
                           (phase_ != Phase::kLoading && try_to_retire());
                  }),
      damage_(context.runtime, *this, context.observer, [this] {
        if (phase_ == Phase::kDamaged) start_loading();
      }) {}

void LiveTable::post(Task task) {
  // This copy keeps `strand_` alive in case the task retires the table before this call returns.
  const std::shared_ptr<LiveTable> self = shared_from_this();
  strand_->post([self, task = std::move(task)] { task(); });
}

void LiveTable::post_after(Milliseconds delay, Task task) {
  strand_->post_after(delay, [weak = weak_from_this(), task = std::move(task)] {
    if (const auto self = weak.lock()) task();
  });
}

void LiveTable::submit(RequestBatch batch) {
  if (!queue_.add(std::move(batch))) return;
  // The registry keeps the table alive until this call returns.
  strand_->defer([this, self = shared_from_this()] {
    idle_timer_.touch();
    advance();
  });
}

void LiveTable::on_lease_changed() {
  post([this] {
    if (phase_ == Phase::kServing && !holds_lease()) handle_lapsed_lease();
  });
}

// Does all that the present phase allows.
void LiveTable::advance() {
  if (phase_ == Phase::kRetired) return;
  queue_.collect();
  if (phase_ == Phase::kUnloaded) start_loading();
  if (phase_ == Phase::kLoading) return;
  if (phase_ == Phase::kDamaged) refuse_for_damage();
  if (phase_ == Phase::kServing) serve();

  // A name that was never stored leaves at once, or else asking for such names would fill memory.
  if (phase_ == Phase::kServing && journal_->empty()) try_to_retire();
  if (phase_ != Phase::kRetired) idle_timer_.start();
}

void LiveTable::serve() {
  // The lease is checked after the requests have arrived, so no other node can have changed the
  // table before they were sent.
  if (!holds_lease()) {
    handle_lapsed_lease();
    return;
  }
  // A turn that has been posted comes after the tasks that are waiting now, such as the end of a
  // commit. Taking another turn before it would hold them up.
  std::uint64_t work = 0;
  Responder responder(*state_, publisher_, context_);
  while (!is_turn_posted_ && !queue_.empty() && pipeline_.make_room() && queue_.choose()) {
    // The clock is read for each request, so none is applied after the round's time has run out.
    const Milliseconds now = context_.runtime.wall_time();
    responder.catch_up(now, pipeline_.open_batch());
    const std::uint64_t its_work = responder.answer(queue_.front(), now, pipeline_.open_batch());
    queue_.pop(its_work);
    work += its_work;
    if (work >= kWorkPerTurn && !queue_.empty()) post_turn();
  }
  round_timer_.follow(state_->deadline(), context_.runtime.wall_time());
  pipeline_.flush();
}

void LiveTable::post_turn() {
  is_turn_posted_ = true;
  post([this] {
    is_turn_posted_ = false;
    advance();
  });
}

void LiveTable::check_deadline() {
  if (phase_ != Phase::kServing) return;
  Responder(*state_, publisher_, context_)
      .catch_up(context_.runtime.wall_time(), pipeline_.open_batch());
  serve();
}

void LiveTable::refuse_queue(const v1::Refusal& refusal) {
  for (; queue_.choose_any(); queue_.pop())
    refuse_at_once(queue_.front(), refusal, context_.observer);
}

// Refuses each request, up to one that gives the damaged table up. Such a request may have no
// conditions, since they could not be checked.
void LiveTable::refuse_for_damage() {
  for (; queue_.choose_any(); queue_.pop()) {
    const QueuedRequest next = queue_.front();
    const v1::Request& request = *next.item.request;
    if (request.delete_table().damaged() && !request.has_conditions() &&
        !next.batch.from->is_cut_off()) {
      discard_and_load();
      return;
    }
    refuse_at_once(next, *damage_.refusal(), context_.observer);
  }
}

void LiveTable::start_loading() {
  BAIZE_ASSERT(!state_ && !pipeline_.is_committing());
  phase_ = Phase::kLoading;
  load(context_, name_, IfDamaged::kKeep, *this,
       [self = shared_from_this()](Loaded& loaded) { self->finish_loading(loaded); });
}

// Carries out the first request of the queue, which gives a damaged table up. If the table turns
// out to be sound after all, that request stays in the queue and is refused in the usual way.
void LiveTable::discard_and_load() {
  phase_ = Phase::kLoading;
  const auto done = [this, self = shared_from_this()](Loaded& loaded) {
    if (loaded.was_discarded) {
      v1::ServerMessage accepted;
      accepted.mutable_reply()->set_id(queue_.front().item.request->id());
      reply_at_once(queue_.front(), accepted);
      queue_.pop();
    } else if (!loaded.state) {
      refuse_at_once(queue_.front(), loaded.refusal, context_.observer);
      queue_.pop();
    }
    finish_loading(loaded);
  };
  load(context_, name_, IfDamaged::kDiscard, *this, done);
}

void LiveTable::finish_loading(Loaded& loaded) {
  BAIZE_ASSERT(phase_ == Phase::kLoading);
  if (loaded.state) {
    start_serving(loaded);
  } else if (loaded.refusal.code() == v1::CODE_TABLE_DAMAGED) {
    phase_ = Phase::kDamaged;
    damage_.report(loaded.refusal);
    publisher_.abandon();
    advance();
  } else if (loaded.may_be_elsewhere) {
    phase_ = Phase::kUnloaded;
    is_count_in_doubt_ = false;
    damage_.clear();
    refuse_queue(loaded.refusal);
    // Each watcher asks for a new snapshot, which is refused in its turn and so ends the watch.
    publisher_.abandon();
    if (!try_to_retire()) idle_timer_.start();
  } else {
    refuse_queue(loaded.refusal);
    post_after(kRetryDelay, [this] {
      if (is_count_in_doubt_ || !try_to_retire()) start_loading();
    });
  }
}

void LiveTable::start_serving(Loaded& loaded) {
  if (damage_.refusal() && !loaded.was_discarded) spdlog::info("table {} is sound again", name_);
  damage_.clear();
  phase_ = Phase::kServing;
  state_ = std::move(loaded.state);
  journal_.emplace(name_, context_.limits, loaded.records, loaded.bytes);
  term_ = loaded.term;
  is_count_in_doubt_ = false;
  publisher_.follow(state_->table(), state_->epoch());
  advance();
}

bool LiveTable::holds_lease() const {
  return context_.cluster == nullptr || context_.cluster->term() == term_;
}

void LiveTable::handle_lapsed_lease() {
  // A commit that is under way ends soon, and then the lease is checked again.
  if (pipeline_.is_committing()) return;
  discard_state();
  if (!try_to_retire()) start_loading();
}

void LiveTable::discard_state() {
  const v1::Refusal unavailable =
      codec::make_refusal(v1::CODE_UNAVAILABLE, "the store failed; try again soon");
  is_count_in_doubt_ = pipeline_.creates_or_deletes();
  pipeline_.abandon(unavailable, context_.observer);
  // If these ran later, they would overtake the retries of the requests that came before them.
  refuse_queue(unavailable);
  state_ = nullptr;
  journal_.reset();
}

// A damaged table stays in memory, so that it is counted in the metrics and is loaded again. One
// that is committing must stay, because the committer holds a pointer to its pipeline.
bool LiveTable::try_to_retire() {
  if (damage_.refusal() || pipeline_.is_committing() || !queue_.empty() || !watchers_.empty() ||
      !retire_(*this)) {
    return false;
  }
  phase_ = Phase::kRetired;
  return true;
}

}  // namespace baize::service
