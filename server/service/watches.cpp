#include "service/watches.hpp"

#include <utility>

#include "baize/wire/framing.hpp"
#include "table/refusal.hpp"

namespace baize::service {
namespace {

void append_ended(std::string& frames, const std::string& table, const v1::Refusal& reason) {
  v1::ServerMessage message;
  message.mutable_watch_ended()->set_table(table);
  *message.mutable_watch_ended()->mutable_reason() = reason;
  wire::append_frame(frames, message);
}

void append_caught_up(std::string& frames, const std::string& table, std::uint64_t epoch,
                      std::uint64_t sequence) {
  v1::ServerMessage message;
  message.mutable_caught_up()->set_table(table);
  message.mutable_caught_up()->set_epoch(epoch);
  message.mutable_caught_up()->set_sequence(sequence);
  wire::append_frame(frames, message);
}

}  // namespace

void Watches::Watch::stop() {
  ticket = 0;
  subscription = nullptr;
  history = nullptr;
  snapshot = nullptr;
}

Watches::Watch* Watches::find(const std::string& table) {
  for (Watch& watch : watches_) {
    if (watch.table == table) return &watch;
  }
  return nullptr;
}

std::vector<std::string> Watches::tables() const {
  std::vector<std::string> names;
  names.reserve(watches_.size());
  for (const Watch& watch : watches_) names.push_back(watch.table);
  return names;
}

void Watches::forget_ended() {
  const std::size_t ended = std::erase_if(watches_, std::mem_fn(&Watch::is_over));
  if (ended != 0) observer_->watches_changed(-static_cast<int>(ended));
}

void Watches::reserve(const std::string& table) {
  Watch* watch = find(table);
  if (watch == nullptr) {
    table::require_at_most(watches_.size() + 1, limits_.watches, "watches on a connection",
                           table::Field("watch"));
    watch = &watches_.emplace_back();
    watch->table = table;
    observer_->watches_changed(1);
  }
  ++watch->requested;
}

void Watches::hear(WatchNews& news, std::string& frames) {
  Watch* watch = find(news.table);
  if (watch == nullptr || (news.ticket != 0 && news.ticket != watch->ticket)) return;
  if (news.ticket == 0 && news.kind != WatchNews::Kind::kEnded) {
    --watch->requested;
    watch->laps = 0;
  }

  watch->stop();
  if (news.kind == WatchNews::Kind::kStarted) {
    watch->includes_covered = news.includes_covered;
    watch->subscription = std::move(news.subscription);
    watch->history = std::move(news.history);
    watch->cursor = news.cursor;
    watch->snapshot = std::move(news.snapshot);
    watch->next_part = 0;
    watch->has_caught_up = false;
  } else if (news.ticket != 0) {
    append_ended(frames, news.table, news.refusal);
  }
  forget_ended();
}

void Watches::read(std::string& out, std::size_t enough_bytes, Slice& large) {
  for (std::size_t left = watches_.size(); left != 0 && out.size() < enough_bytes && !large.owner;
       --left) {
    Watch& watch = watches_[turn_++ % watches_.size()];
    if (watch.history) read_one(watch, out, enough_bytes, large);
  }
  forget_ended();
}

void Watches::read_one(Watch& watch, std::string& out, std::size_t enough_bytes, Slice& large) {
  if (watch.snapshot) {
    large = watch.snapshot->part(watch.next_part);
    if (!large.owner) {
      start_over(watch, true);
    } else if (++watch.next_part == watch.snapshot->parts()) {
      watch.snapshot = nullptr;
    }
    return;
  }

  const History::Status status = watch.history->read(watch.cursor, out, enough_bytes, large);
  switch (status) {
    case History::Status::kBehind:
      break;
    case History::Status::kCaughtUp:
      watch.laps = 0;
      if (!std::exchange(watch.has_caught_up, true)) {
        append_caught_up(out, watch.table, watch.history->epoch(), watch.cursor);
      }
      break;
    case History::Status::kEnded:
      append_ended(out, watch.table,
                   table::make_refusal(v1::CODE_TABLE_NOT_FOUND,
                                       "table \"" + watch.table + "\" was deleted"));
      watch.stop();
      break;
    case History::Status::kLapped:
    case History::Status::kBroken:
      start_over(watch, status == History::Status::kLapped);
      break;
  }
}

void Watches::start_over(Watch& watch, bool was_lapped) {
  watch.stop();
  if (was_lapped && ++watch.laps >= limits_.laps) {
    is_too_slow_ = true;
    return;
  }
  watch.ticket = ++last_ticket_;
  ask_(watch.table, watch.includes_covered, watch.ticket);
}

}  // namespace baize::service
