#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "service/access.hpp"
#include "service/census.hpp"
#include "service/journal.pb.h"
#include "service/keys.hpp"
#include "service/runtime.hpp"
#include "table/contents.hpp"
#include "table/table.hpp"
#include "table/terms.hpp"

namespace baize::service {

// A request for a table, ready to be answered.
struct Call {
  const v1::Request& request;
  const Grant& grant;
  // Of a command with a key.
  std::uint64_t fingerprint;
};

// What answering a request gives. If it changed nothing, only the reply is written.
struct Outcome {
  v1::Reply& reply;
  v1::Update& update;
  stored::Entry& entry;
  bool has_changed = false;
  // The update is unfinished, since it cannot fit a frame.
  bool is_oversized = false;
};

// Reads back what a ledger has journalled and saved. Throws table::Damaged.
class Replay {
 public:
  explicit Replay(const Limits& limits) : keys_(limits) {}

  void add(const std::string& record);

 private:
  friend class Ledger;

  std::uint64_t life_ = 0;
  std::optional<table::Contents> contents_;
  Keys keys_;
};

// All that lives under one table name: the table, if there is one, and the keys, which outlive it.
// It decides, and does no I/O.
class Ledger {
 public:
  // Throws table::Damaged.
  Ledger(std::string name, Replay replay, std::uint64_t generation, const Limits& limits,
         Census& census);

  // Answers a command or a query. For a watch it only judges whether there is a table.
  void answer(const Call& call, Milliseconds now, Runtime& runtime, Outcome& outcome);

  // When the time limit runs out, or 0. From then on, `seal` must come before any other request.
  Milliseconds deadline() const;
  void seal(Milliseconds now, Outcome& outcome);

  // Null if there is none.
  const table::Table* table() const { return table_ ? &*table_ : nullptr; }
  std::uint64_t epoch() const;

  // Records that stand for the whole journal so far.
  std::vector<std::string> save(Milliseconds now);
  // Roughly how many bytes those take.
  std::size_t saved_bytes() const;
  // A v1::TableEntry without its name, or nothing if there is no table.
  std::string listing() const;

 private:
  const table::Table& existing() const;
  void query(const v1::Request& request, v1::Reply& reply) const;
  void command(const Call& call, Milliseconds now, Runtime& runtime, Outcome& outcome);
  table::Plan check(const Call& call, Milliseconds now, Runtime& runtime);
  void run(table::Plan plan, Milliseconds now, Outcome& outcome);
  void stamp(v1::Reply& reply) const;
  void remember(const Call& call, Milliseconds now, Outcome& outcome);

  std::string name_;
  std::uint64_t generation_;
  const Limits& limits_;
  Census& census_;

  // Drawn when the table was created.
  std::uint64_t life_;
  std::optional<table::Table> table_;
  // Seeded by the first command.
  std::optional<table::Random> random_;
  Keys keys_;
};

}  // namespace baize::service
