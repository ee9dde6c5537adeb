#include "service/tables/table_state.hpp"

#include <utility>
#include <variant>

#include "base/assert.hpp"
#include "codec/facts.hpp"
#include "codec/frame_fit.hpp"
#include "codec/messages.hpp"
#include "codec/outputs.hpp"
#include "codec/refusal.hpp"
#include "codec/replay.hpp"
#include "codec/save.hpp"
#include "records/large_replies.hpp"
#include "table/check.hpp"

namespace baize::service {

using codec::refuse;
using table::Field;

void StoredState::replay(const std::string& record, std::uint64_t generation) {
  google::protobuf::Arena arena;
  auto& parsed = *google::protobuf::Arena::CreateMessage<stored::Record>(&arena);
  if (!parsed.ParseFromString(record)) throw codec::Damaged("it cannot be decoded");
  const std::size_t bytes = parsed.ByteSizeLong();
  parsed.DiscardUnknownFields();
  if (parsed.ByteSizeLong() != bytes)
    throw codec::Damaged("it has a field that this release does not know");
  for (stored::Entry& entry : *parsed.mutable_entries()) {
    if (entry.life() != 0) {
      life = entry.life();
      contents.emplace();
    }
    if (entry.has_fact()) {
      if (!contents) throw codec::Damaged("it changes a table that was never created");
      // After a restore, the money behind an allowance may have been spent or released already.
      if (entry.generation() != generation) entry.mutable_fact()->clear_allowances();
      codec::replay(entry.fact(), *contents);
    }
    if (entry.deleted()) contents.reset();
    if (entry.has_key()) keys.remember(entry.key());
    keys.note_forgotten(entry.forgotten_through());
    openings.follow(entry);
    recorder.replay(entry);
  }
}

TableState::TableState(std::string name, StoredState stored, std::uint64_t generation,
                       const Limits& limits, TableCounter& counter, Runtime& runtime)
    : name_(std::move(name)),
      generation_(generation),
      limits_(limits),
      counter_(counter),
      runtime_(runtime),
      life_(stored.life),
      keys_(std::move(stored.keys)),
      openings_(std::move(stored.openings)),
      recorder_(std::move(stored.recorder)) {
  if (stored.contents) {
    codec::finish_replay(*stored.contents);
    table_.emplace(std::move(*stored.contents));
    recorder_.resume(*table_, epoch());
  }
  counter_.correct(name_, table_.has_value());
}

std::uint64_t TableState::epoch() const {
  return table_ ? 1 + (life_ + generation_) % kMaxValue : 0;
}

void TableState::answer(const Call& call, Outcome& outcome) {
  const RequestKind kind = kind_of(call.request);
  BAIZE_ASSERT(kind.is_for_table());
  v1::Reply& reply = outcome.reply;
  reply.set_id(call.request.id());
  write_position(reply);
  try {
    if (kind.route == Route::kCommand) answer_command(call, kind, outcome);
    if (kind.answer_from_records != nullptr) outcome.finish = read_records(call, kind);
    if (kind.answer != nullptr)
      kind.answer({existing(), call.request, limits_, call.work, call.subject()}, reply);
    if (kind.route == Route::kWatch) existing();
  } catch (const table::Refused& refused) {
    BAIZE_ASSERT(!outcome.update);
    *reply.mutable_refusal() = codec::to_message(refused.refusal());
    if (reply.refusal().code() == v1::CODE_ALREADY_ANNOUNCED)
      codec::encode(existing().game().round, *reply.mutable_refusal()->mutable_announced());
    if (call.request.has_key()) {
      reply.mutable_refusal()->set_settles(
          what_is_settled(call.request, reply, openings_, keys_.remembered_from(call.time)));
    }
  }
}

Milliseconds TableState::deadline() const {
  return table_ && table_->game().round.awaits_deadline() ? table_->game().round.deadline : 0;
}

void TableState::seal(Milliseconds now, Outcome& outcome) {
  BAIZE_ASSERT(deadline() != 0);
  const table::Change change = run(table::plan_seal(*table_), now, outcome);
  recorder_.record(*table_, change, epoch(), outcome.entry, outcome.documents);
}

const table::Table& TableState::existing() const {
  if (!table_) codec::refuse_missing_table(name_);
  return *table_;
}

void TableState::answer_command(const Call& call, const RequestKind& kind, Outcome& outcome) {
  if (call.request.has_key() && answer_from_key(call, kind, outcome)) return;
  table::Plan plan = check(call, kind);

  // Nothing can be refused from here on.
  const std::uint64_t round_before = outcome.reply.round();
  if (!table_) {
    life_ = 1 + runtime_.random() % kMaxValue;
    table_.emplace();
    outcome.entry.set_life(life_);
  }
  const table::Change change = run(std::move(plan), call.time, outcome);
  if (kind.has_result) codec::encode_result(change, limits_, *outcome.reply.mutable_change());
  if (call.request.has_key()) {
    remember_key(call, outcome);
  } else if (recorder_.keeps_bets()) {
    outcome.entry.set_subject(call.grant.subject);
  }
  recorder_.record(*table_, change, epoch(), outcome.entry, outcome.documents);
  if (change.deleted) {
    outcome.entry.set_deleted(true);
    table_.reset();
    counter_.remove(name_);
  }
  if (outcome.reply.round() != round_before) {
    outcome.entry.mutable_opening()->set_round(outcome.reply.round());
    outcome.entry.mutable_opening()->set_time(call.time);
  }
  openings_.follow(outcome.entry);
}

// Gives false if the key is new, so that the command may run.
bool TableState::answer_from_key(const Call& call, const RequestKind& kind, Outcome& outcome) {
  const bool runs_game = call.grant.is_dealer() && call.request.change().drops().empty();
  const Keys::Answer* first =
      keys_.recall(call.grant.subject, call.request.key(), call.fingerprint, runs_game, call.time);
  if (first == nullptr) return false;
  v1::Reply& reply = outcome.reply;
  reply.set_repeated_key(true);
  reply.set_epoch(first->epoch);
  reply.set_sequence(first->sequence);
  reply.set_round(first->round);
  call.work.scan(first->result.size());
  if (kind.has_result) reply.mutable_change()->ParseFromString(first->result);
  if (first->has_document) outcome.finish = records::restore_result;
  return true;
}

FinishReply TableState::read_records(const Call& call, const RequestKind& kind) const {
  call.work.scan(recorder_.saved_bytes());
  return [state = recorder_.state(), answer = kind.answer_from_records, &request = call.request,
          &limits = limits_, time = call.time, subject = call.subject()](
             const records::ReadDocuments& read, WorkMeter& work, v1::Reply& reply) {
    answer({state, read, request, limits, time, work, subject}, reply);
  };
}

// Checks what concerns the table's name here, and leaves the rest to the table.
table::Plan TableState::check(const Call& call, const RequestKind& kind) {
  const v1::Request& request = call.request;
  const table::Command command = kind.decode(request);
  const bool creates = std::holds_alternative<table::CreateTable>(command.body);
  if (creates && table_)
    refuse(v1::CODE_TABLE_EXISTS, "there is a table \"" + name_ + "\" already", Field("table"));
  if (!creates) existing();
  if (request.delete_table().damaged()) {
    const Field body("delete_table");
    refuse(v1::CODE_INVALID_ARGUMENT, "is for a damaged table, and this one is sound",
           body.child("damaged"));
  }
  if (const std::uint64_t wanted = request.conditions().epoch(); wanted != 0 && wanted != epoch()) {
    const Field conditions("conditions");
    refuse(v1::CODE_WRONG_EPOCH, "is not the table's epoch: it was deleted or restored since",
           conditions.child("epoch"));
  }
  if (!random_) random_.emplace(runtime_.random());
  const table::Context context{limits_,   call.time,      *random_,
                               call.work, call.subject(), recorder_.keeps_bets()};
  const auto check_on = [&](const table::Table& table) {
    table::Plan plan = table::check(table, command, context);
    codec::require_fits_frame(table, plan, limits_, Field(kind.name));
    return plan;
  };
  if (!creates) return check_on(*table_);

  table::Plan plan = check_on(table::Table());
  // This check comes last, because it also counts the table if it passes.
  if (!counter_.add(name_, limits_.tables))
    table::refuse_over_limit(counter_.size() + 1, limits_.tables, "tables", Field("table"));
  return plan;
}

table::Change TableState::run(table::Plan&& plan, Milliseconds now, Outcome& outcome) {
  table::Change change = table_->run(std::move(plan), now);
  codec::encode_fact(*table_, change, *outcome.entry.mutable_fact());
  write_generation(outcome.entry);
  outcome.update = codec::encode_update(name_, *table_, change, limits_, outcome.updates);
  write_position(outcome.reply);
  return change;
}

void TableState::write_generation(stored::Entry& entry) const {
  if (!entry.fact().allowances().empty()) entry.set_generation(generation_);
}

// Every reply says where the table stood when it was made.
void TableState::write_position(v1::Reply& reply) const {
  if (!table_) return;
  reply.set_epoch(epoch());
  reply.set_sequence(table_->sequence());
  reply.set_round(table_->game().round.number);
}

void TableState::remember_key(const Call& call, Outcome& outcome) {
  stored::Key& key = *outcome.entry.mutable_key();
  if (!call.grant.subject.empty()) key.set_subject(call.grant.subject);
  key.set_name(call.request.key().name());
  key.set_counter(call.request.key().counter());
  key.set_lowest_unanswered(call.request.key().lowest_unanswered());
  key.set_fingerprint(call.fingerprint);
  key.set_time(call.time);
  key.set_epoch(outcome.reply.epoch());
  key.set_sequence(outcome.reply.sequence());
  key.set_round(outcome.reply.round());
  outcome.reply.change().SerializeToString(key.mutable_result());
  // A player's replies stay in memory, where the limit on keys bounds them.
  if (call.grant.is_dealer())
    records::set_aside_if_large(outcome.reply.change(), limits_.key_milliseconds, key,
                                outcome.documents);
  keys_.remember(key);
}

std::vector<std::string> TableState::save(Milliseconds now) {
  // A store reads and checks a record whole, so none should be much larger than this.
  constexpr std::size_t kRecordBytes = 256 * kKibibyte;
  std::vector<std::string> records(1);
  stored::Record record;
  stored::Entry& entry = *record.add_entries();
  const auto write = [&] {
    if (records.back().size() >= kRecordBytes) records.emplace_back();
    record.AppendToString(&records.back());
    entry.Clear();
  };
  if (table_) {
    entry.set_life(life_);
    codec::save(*table_, [&](stored::Fact& fact) {
      entry.mutable_fact()->Swap(&fact);
      write_generation(entry);
      write();
    });
  }
  keys_.save(now, [&](stored::Key& key) {
    entry.mutable_key()->Swap(&key);
    write();
  });
  // The openings come after the keys, which would otherwise count as keys of the latest round.
  for (const auto& [round, time] : openings_.all()) {
    entry.mutable_opening()->set_round(round);
    entry.mutable_opening()->set_time(time);
    write();
  }
  if (recorder_.state().has_round()) *entry.mutable_records() = recorder_.state();
  entry.set_forgotten_through(keys_.forgotten_through());
  write();
  return records;
}

std::size_t TableState::saved_bytes() const {
  return (table_ ? codec::saved_bytes(*table_) : 0) + keys_.saved_bytes() + recorder_.saved_bytes();
}

std::string TableState::listing() const {
  if (!table_) return {};
  v1::TableEntry entry;
  codec::encode(*table_, entry);
  return entry.SerializeAsString();
}

}  // namespace baize::service
