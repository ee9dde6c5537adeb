#include "service/sessions/watches.hpp"

#include <utility>

#include "baize/wire/framing.hpp"
#include "base/assert.hpp"
#include "codec/refusal.hpp"

namespace baize::service {
namespace {

v1::ServerMessage watch_ended(const std::string& table, const v1::Refusal& reason) {
  v1::ServerMessage message;
  message.mutable_watch_ended()->set_table(table);
  *message.mutable_watch_ended()->mutable_reason() = reason;
  return message;
}

v1::ServerMessage caught_up(const std::string& table, std::uint64_t epoch, std::uint64_t sequence) {
  v1::ServerMessage message;
  message.mutable_caught_up()->set_table(table);
  message.mutable_caught_up()->set_epoch(epoch);
  message.mutable_caught_up()->set_sequence(sequence);
  return message;
}

}  // namespace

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

std::optional<v1::ServerMessage> Watches::apply(WatchEvent& event) {
  Watch* watch = find(event.table);
  const bool has_ticket = event.ticket != kNoTicket;
  // The client may have ended or restarted the watch since it asked for a snapshot by itself.
  if (watch == nullptr || (has_ticket && event.ticket != watch->ticket)) return std::nullopt;
  if (!has_ticket && event.kind != WatchEvent::Kind::kEnded) {
    BAIZE_ASSERT(watch->requested > 0);
    --watch->requested;
    watch->laps = 0;
  }

  watch->stop();
  if (event.kind == WatchEvent::Kind::kStarted) {
    BAIZE_ASSERT(event.start.history != nullptr);
    watch->position = std::move(event.start);
    watch->next_part = 0;
    watch->has_caught_up = false;
    return std::nullopt;
  }
  forget_ended();
  return has_ticket ? std::optional(watch_ended(event.table, event.refusal)) : std::nullopt;
}

void Watches::read(std::string& out, std::size_t enough_bytes, Slice& large) {
  for (std::size_t left = watches_.size(); left != 0 && out.size() < enough_bytes && !large.owner;
       --left) {
    Watch& watch = watches_[turn_++ % watches_.size()];
    if (watch.position.history) read_one(watch, out, enough_bytes, large);
  }
  forget_ended();
}

void Watches::read_one(Watch& watch, std::string& out, std::size_t enough_bytes, Slice& large) {
  WatchStart& position = watch.position;
  if (position.snapshot) {
    const Snapshot::Part part = position.snapshot->part(watch.next_part++);
    large = part.frame;
    if (!large.owner) {
      start_over(watch, true);
    } else if (part.is_last) {
      position.snapshot = nullptr;
    }
    return;
  }

  const History::Status status = position.history->read(
      position.cursor, position.options.takes_packs, out, enough_bytes, large);
  switch (status) {
    case History::Status::kBehind:
      break;
    case History::Status::kCaughtUp:
      watch.laps = 0;
      if (!std::exchange(watch.has_caught_up, true))
        wire::append_frame(out, caught_up(watch.table, position.history->epoch(), position.cursor));
      break;
    case History::Status::kEnded: {
      const v1::Refusal reason = codec::make_refusal(v1::CODE_TABLE_NOT_FOUND,
                                                     "table \"" + watch.table + "\" was deleted");
      wire::append_frame(out, watch_ended(watch.table, reason));
      watch.stop();
      break;
    }
    case History::Status::kLapped:
    case History::Status::kBroken:
      start_over(watch, status == History::Status::kLapped);
      break;
  }
}

void Watches::start_over(Watch& watch, bool was_lapped) {
  const WatchOptions options = watch.position.options;
  watch.stop();
  if (was_lapped && ++watch.laps >= limits_.laps) {
    is_too_slow_ = true;
    return;
  }
  watch.ticket = Ticket{++last_ticket_};
  ask_(watch.table, options, watch.ticket);
}

}  // namespace baize::service
