#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "base/work_meter.hpp"
#include "codec/journal.pb.h"
#include "codec/outputs.hpp"
#include "records/recorder.hpp"
#include "service/grant.hpp"
#include "service/limits.hpp"
#include "service/request_kinds.hpp"
#include "service/runtime.hpp"
#include "service/tables/batches.hpp"
#include "service/tables/keys.hpp"
#include "service/tables/settlement.hpp"
#include "service/tables/table_counter.hpp"
#include "table/contents.hpp"
#include "table/context.hpp"
#include "table/table.hpp"

namespace baize::service {

// A request for a table, with all that is needed to answer it.
struct Call {
  const v1::Request& request;
  const Grant& grant;
  // This is set for a command with a key.
  std::uint64_t fingerprint;
  // This is the time on the wall clock.
  Milliseconds time;
  WorkMeter& work;

  // Gives the subject of a player or a watcher, and null for a dealer.
  const std::string* subject() const { return grant.is_dealer() ? nullptr : &grant.subject; }
};

// The messages that answering a request writes. If it changed nothing, only the reply is written.
struct Outcome {
  v1::Reply& reply;
  stored::Entry& entry;
  // The documents that belong in the entry's commit are added to these.
  store::DocumentChanges& documents;
  // The bytes of the update are appended to these.
  std::string& updates;
  // This is set if the table has changed.
  std::optional<codec::EncodedUpdate> update{};
  // This is set if the reply is unfinished, since it needs documents. It points into the request
  // and the grant.
  FinishReply finish{};
};

// What the records of one table name hold, as far as they have been read.
struct StoredState {
  explicit StoredState(const Limits& limits) : keys(limits) {}

  // Reads the next record. `generation` is the store's. Throws codec::Damaged.
  void replay(const std::string& record, std::uint64_t generation);

  std::uint64_t life = 0;
  std::optional<table::Contents> contents;
  Keys keys;
  Openings openings;
  records::Recorder recorder;
};

// All that lives under one table name: the table, if there is one, and the keys and records,
// which outlive it. It decides the answer to each request, and does no I/O. One thread at a time
// may use it.
class TableState {
 public:
  // `generation` is the store's. Throws codec::Damaged.
  TableState(std::string name, StoredState stored, std::uint64_t generation, const Limits& limits,
             TableCounter& counter, Runtime& runtime);

  // Answers a command or a query. For a watch, it only checks that there is a table.
  void answer(const Call& call, Outcome& outcome);

  // Gives the time at which the round's time limit runs out, or 0 if it has none or is sealed. From
  // that time on, `seal` must be called before any request is answered.
  Milliseconds deadline() const;
  void seal(Milliseconds now, Outcome& outcome);

  // A table from format 1 may have sealed totals to move out of its journal. If so, `migrate` must
  // be called first of all. It writes an entry and documents, but no update.
  bool needs_migration() const { return recorder_.has_old_seals(); }
  void migrate(Outcome& outcome) { recorder_.move_old_seals(outcome.entry, outcome.documents); }

  // These give null and 0 if there is no table.
  const table::Table* table() const { return table_ ? &*table_ : nullptr; }
  std::uint64_t epoch() const;
  Milliseconds latest_key_time() const { return keys_.latest(); }

  // Gives records that stand for the whole journal so far.
  std::vector<std::string> save(Milliseconds now);
  // Estimates how many bytes those records take.
  std::size_t saved_bytes() const;
  // Gives an encoded v1::TableEntry without its name, or "" if there is no table.
  std::string listing() const;

 private:
  const table::Table& existing() const;
  void answer_command(const Call& call, const RequestKind& kind, Outcome& outcome);
  bool answer_from_key(const Call& call, const RequestKind& kind, Outcome& outcome);
  FinishReply read_records(const Call& call, const RequestKind& kind) const;
  table::Plan check(const Call& call, const RequestKind& kind);
  table::Change run(table::Plan&& plan, Milliseconds now, Outcome& outcome);
  void write_generation(stored::Entry& entry) const;
  void write_position(v1::Reply& reply) const;
  void remember_key(const Call& call, Outcome& outcome);

  const std::string name_;
  const std::uint64_t generation_;
  const Limits& limits_;
  TableCounter& counter_;
  // This is used only for its random numbers.
  Runtime& runtime_;

  // The life is a random number that was drawn when the table was created, and the generation
  // changes when a backup is restored. The epoch is derived from both, so either event changes it.
  std::uint64_t life_;
  std::optional<table::Table> table_;
  // The first command seeds it.
  std::optional<table::Random> random_;
  Keys keys_;
  Openings openings_;
  records::Recorder recorder_;
};

}  // namespace baize::service
