#include "records/recorder.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/assert.hpp"
#include "codec/drop_rows.hpp"
#include "codec/field_writer.hpp"
#include "codec/messages.hpp"
#include "codec/replay.hpp"
#include "records/keys.hpp"
#include "records/lookup.hpp"

namespace baize::records {
namespace {

// A chunk of bets or totals is cut at this size. It is large enough to fill a store's pages well,
// and small enough that reading one row costs little.
constexpr std::size_t kChunkBytes = 16 * kKibibyte;
constexpr Milliseconds kDay = Milliseconds{24} * 60 * 60 * 1000;

// Adds the rows of one command to the tail. Each is a BetPage with one bet, and pages that lie side
// by side read as one page. Every bet has a row, so this writes the fields without making a
// message.
class RowWriter {
 public:
  // Rows that are carried in from the round before have no sender.
  RowWriter(const stored::Entry& entry, stored::Records& state, bool is_carried = false)
      : entry_(entry), state_(state), is_carried_(is_carried) {}

  void add(const std::string& zone, const std::string& owner, std::int64_t count,
           std::int64_t value) {
    using v1::Bet;
    codec::FieldWriter row(v1::BetPage::kBetsFieldNumber, *state_.mutable_tail());
    row.write(Bet::kSequenceFieldNumber, entry_.fact().sequence());
    row.write(Bet::kTimeFieldNumber, entry_.fact().time());
    if (is_carried_) {
      row.write(Bet::kCarriedFieldNumber, 1);
    } else {
      const stored::Key& key = entry_.key();
      row.write_text(Bet::kSubjectFieldNumber, entry_.has_key() ? key.subject() : entry_.subject());
      row.write_text(Bet::kKeyFieldNumber, key.name());
      row.write(Bet::kCounterFieldNumber, key.counter());
    }
    row.write_text(Bet::kZoneFieldNumber, zone);
    row.write_text(Bet::kOwnerFieldNumber, owner);
    row.write_signed(Bet::kCountFieldNumber, count);
    row.write_signed(Bet::kValueFieldNumber, value);
    row.finish();
    state_.mutable_round()->set_bets(state_.round().bets() + 1);
  }

 private:
  const stored::Entry& entry_;
  stored::Records& state_;
  const bool is_carried_;
};

bool has_bets(const stored::Entry& entry) {
  return !entry.stake_deltas().empty() || entry.has_zone_of_bet();
}

void write_totals(std::uint64_t serial, const table::OwnerTotals& rows, v1::RoundRecord& record,
                  store::DocumentChanges& documents) {
  record.set_sealed(true);
  stored::TotalsChunk chunk;
  std::size_t bytes = 0;
  for (const table::OwnerTotal& row : rows) {
    record.set_count(record.count() + row.total.count);
    record.set_value(record.value() + row.total.value);
    codec::encode(row, *chunk.add_rows());
    bytes += chunk.rows().rbegin()->ByteSizeLong();
    if (bytes < kChunkBytes) continue;
    const std::string key = totals_key(serial, row.zone, row.owner);
    documents.add(key, chunk.SerializeAsString());
    chunk.Clear();
    chunk.set_previous(key);
    bytes = 0;
  }
  documents.add(last_totals_key(serial), chunk.SerializeAsString());
}

void add_epoch(std::uint64_t epoch, std::uint64_t first_round, stored::Records& state) {
  stored::Records::Epoch& added = *state.add_epochs();
  added.set_epoch(epoch);
  added.set_first_round(first_round);
}

// Writes the head of a round that has ended, and counts it among the recent ones.
void put_round(const stored::RoundHead& head, stored::Records& state,
               store::DocumentChanges& documents) {
  const v1::RoundRecord& record = head.record();
  documents.add(round_key(state.base() + record.number()), head.SerializeAsString());
  stored::Records::Recent& recent = *state.add_recent();
  recent.set_round(record.number());
  recent.set_sealed(record.sealed());
  recent.set_kept_until(record.kept_until());
}

}  // namespace

// The recording of one change.
class Recorder::Step {
 public:
  Step(Recorder& recorder, const table::Table& table, const table::Change& change,
       std::uint64_t epoch, stored::Entry& entry, store::DocumentChanges& documents)
      : recorder_(recorder),
        state_(recorder.state_),
        table_(table),
        change_(change),
        epoch_(epoch),
        entry_(entry),
        documents_(documents) {}

  void run() {
    if (entry_.life() != 0) start_life();
    // What an opening or a deletion clears away still belongs to the round that it ends.
    if (!change_.report.stake_deltas.empty()) add_bets();
    if (change_.round && change_.round->number != record().number()) {
      end_round();
      start_round();
    } else if (change_.round) {
      follow_round(*change_.round);
    }
    if (change_.deleted) end_life();

    recorder_.is_unsaved_ |= change_.round || change_.deleted;
    if (std::exchange(recorder_.is_unsaved_, false)) {
      cut_tail();
      *entry_.mutable_records() = state_;
    } else {
      write_deltas();
    }
    if (!has_bets(entry_)) entry_.clear_subject();
  }

 private:
  v1::RoundRecord& record() { return *state_.mutable_round()->mutable_record(); }
  std::uint64_t serial() const { return state_.base() + state_.round().record().number(); }

  void start_life() {
    const std::uint64_t base = serial();
    state_.Clear();
    state_.set_base(base);
    add_epoch(epoch_, 1, state_);
    start_round();
    recorder_.is_unsaved_ = true;
  }

  void start_round() {
    state_.clear_round();
    state_.set_record_days(table_.game().settings.record_days);
    record().set_epoch(epoch_);
    record().set_number(table_.game().round.number);
    record().set_opened_at(change_.time);
    record().set_has_bets(recorder_.keeps_bets());
    retire_old_rounds();
    if (!recorder_.keeps_bets()) return;

    RowWriter writer(entry_, state_, true);
    for (const auto& [zone, owner, total] : table_.totals()) {
      writer.add(zone, owner, static_cast<std::int64_t>(total.count),
                 static_cast<std::int64_t>(total.value));
      cut_tail_if_full();
    }
  }

  void follow_round(const table::Round& round) {
    if (round.is_sealed && !record().sealed()) {
      // A table that was out of memory when its time ran out is sealed only later.
      record().set_sealed_at(round.deadline == 0 ? change_.time
                                                 : std::min(change_.time, round.deadline));
      record().set_sealed_sequence(change_.sequence);
      write_totals(serial(), table_.totals(), record(), documents_);
      retire_old_rounds();
    }
    if (!round.is_announced()) return;
    record().set_announced_at(change_.time);
    record().set_voided(round.is_void);
    if (round.result) record().set_result(*round.result);
  }

  void end_round() {
    cut_tail();
    if (!record().sealed()) record().set_voided(true);
    if (recorder_.keeps_bets()) {
      record().set_kept_until(change_.time + state_.record_days() * kDay);
      state_.set_kept_until(std::max(state_.kept_until(), record().kept_until()));
      expire(bets_keys(serial()), record().kept_until());
    }
    put_round(state_.round(), state_, documents_);
  }

  void end_life() {
    end_round();
    for (const stored::Records::Recent& recent : state_.recent()) retire(recent);
    state_.clear_recent();
    state_.set_deleted(true);
    // The next life will replace the state, so these say where this one's rounds are.
    for (int index = 0; index < state_.epochs_size(); ++index) {
      const std::string key = epoch_key(state_.epochs(index).epoch());
      documents_.add(key, span_of_epoch(state_, index).SerializeAsString());
      expire(only(key), state_.kept_until());
    }
  }

  // Lets go of the rounds that are neither among the last rounds nor among the last seals.
  void retire_old_rounds() {
    auto& recent = *state_.mutable_recent();
    std::uint64_t seals = record().sealed() ? 1 : 0;
    for (int index = recent.size() - 1; index >= 0; --index) {
      const stored::Records::Recent& round = recent[index];
      const bool is_recent_seal = round.sealed() && ++seals <= kRecentRounds;
      if (is_recent_seal || record().number() - round.round() < kRecentRounds) continue;
      retire(round);
      recent.erase(recent.begin() + index);
    }
  }

  // From now on the round is kept only for its own term, if it has one.
  void retire(const stored::Records::Recent& round) {
    const std::uint64_t its_serial = state_.base() + round.round();
    expire(only(round_key(its_serial)), round.kept_until());
    if (round.sealed()) expire(totals_keys(its_serial), round.kept_until());
  }

  void expire(store::KeyRange keys, Milliseconds kept_until) {
    documents_.expiries.push_back(
        {std::move(keys), std::max(kept_until, change_.time) + kGraceTime});
  }

  void add_bets() {
    BAIZE_ASSERT(recorder_.keeps_bets());
    RowWriter writer(entry_, state_);
    for (const auto& [zone, owner, count, value] : change_.report.stake_deltas) {
      writer.add(zone, owner, count, value);
      cut_tail_if_full();
    }
  }

  void write_deltas() {
    const table::StakeDeltas& deltas = change_.report.stake_deltas;
    if (deltas.size() == 1 && change_.dropped.size() == 1 && codec::only_drops(change_)) {
      entry_.set_zone_of_bet(deltas.front().zone);
      return;
    }
    for (const auto& [zone, owner, count, value] : deltas) {
      stored::StakeDelta& delta = *entry_.add_stake_deltas();
      delta.set_zone(zone);
      delta.set_owner(owner);
      delta.set_count(count);
      delta.set_value(value);
    }
  }

  void cut_tail_if_full() {
    if (state_.tail().size() < kChunkBytes) return;
    cut_tail();
    recorder_.is_unsaved_ = true;
  }

  void cut_tail() {
    if (state_.tail().empty()) return;
    documents_.add(bets_key(serial(), state_.round().bets()),
                   std::exchange(*state_.mutable_tail(), {}));
  }

  Recorder& recorder_;
  stored::Records& state_;
  const table::Table& table_;
  const table::Change& change_;
  const std::uint64_t epoch_;
  stored::Entry& entry_;
  store::DocumentChanges& documents_;
};

void Recorder::record(const table::Table& table, const table::Change& change, std::uint64_t epoch,
                      stored::Entry& entry, store::DocumentChanges& documents) {
  BAIZE_ASSERT(!has_old_seals());
  Step(*this, table, change, epoch, entry, documents).run();
}

void Recorder::replay(const stored::Entry& entry) {
  if (entry.life() != 0 || entry.deleted() || entry.has_records()) old_seals_.clear();
  if (entry.fact().has_seal()) old_seals_.push_back(entry.fact().seal());
  if (old_seals_.size() > kRecentRounds) old_seals_.pop_front();

  if (entry.has_records()) state_ = entry.records();
  if (!has_bets(entry)) return;
  if (!keeps_bets()) throw codec::Damaged("it has bets for a round that keeps none");
  RowWriter writer(entry, state_);
  for (const stored::StakeDelta& delta : entry.stake_deltas())
    writer.add(delta.zone(), delta.owner(), delta.count(), delta.value());
  if (!entry.has_zone_of_bet()) return;
  const auto [owner, value] = codec::read_only_chip(entry.fact().dropped());
  writer.add(entry.zone_of_bet(), owner, 1, value);
}

void Recorder::resume(const table::Table& table, std::uint64_t epoch) {
  const table::Round& round = table.game().round;
  if (!state_.has_round()) {
    // The table is from format 1, which has no times of rounds.
    v1::RoundRecord& record = *state_.mutable_round()->mutable_record();
    record.set_epoch(epoch);
    record.set_number(round.number);
    add_epoch(epoch, 1, state_);
    is_unsaved_ = true;
  }
  if (state_.deleted() || state_.epochs().empty() ||
      state_.round().record().number() != round.number)
    throw codec::Damaged("its record of rounds does not fit the table");
  if (state_.epochs().rbegin()->epoch() == epoch) return;
  add_epoch(epoch, round.number, state_);
  state_.mutable_round()->mutable_record()->set_restored(true);
  is_unsaved_ = true;
}

void Recorder::move_old_seals(stored::Entry& entry, store::DocumentChanges& documents) {
  v1::RoundRecord& current = *state_.mutable_round()->mutable_record();
  std::uint64_t last = 0;
  for (const stored::Seal& seal : std::exchange(old_seals_, {})) {
    // Only damage could put a seal out of order, and two documents must not share a key.
    if (seal.round() <= last || seal.round() > current.number()) continue;
    last = seal.round();
    table::OwnerTotals rows;
    for (const stored::Seal::Row& row : seal.rows())
      rows.push_back({row.zone(), row.owner(), {row.count(), row.value()}});
    const std::uint64_t serial = state_.base() + seal.round();
    if (seal.round() == current.number()) {
      write_totals(serial, rows, current, documents);
      continue;
    }
    stored::RoundHead head;
    head.mutable_record()->set_epoch(current.epoch());
    head.mutable_record()->set_number(seal.round());
    write_totals(serial, rows, *head.mutable_record(), documents);
    put_round(head, state_, documents);
  }
  *entry.mutable_records() = state_;
  is_unsaved_ = false;
}

std::size_t Recorder::saved_bytes() const {
  constexpr std::size_t kRecentRoundBytes = 12;
  return state_.tail().size() + kRecentRoundBytes * static_cast<std::size_t>(state_.recent_size());
}

}  // namespace baize::records
