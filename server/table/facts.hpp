#pragma once

// Writes the parts of facts, and replays facts.

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <stdexcept>

#include "table/contents.hpp"
#include "table/facts.pb.h"

namespace baize::table {

// Stored data that no run of the server can have written.
class Damaged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Adds chips to one fact.
class ChipWriter {
 public:
  ChipWriter(const Labels& labels, stored::Chips& out) : labels_(labels), out_(out) {}

  void add(const geometry::Circle& circle, const Chip& chip);

 private:
  std::int64_t text_number(Label label);

  const Labels& labels_;
  stored::Chips& out_;
  // Most facts have one text, which then needs no map.
  Label first_ = Label::kEmpty;
  boost::unordered_flat_map<Label, std::int64_t> numbers_;
};

void write_zone(const Zone& zone, stored::Zone& out);
void write_settings(const Settings& settings, stored::Settings& out);
void write_round(const Round& round, stored::Round& out);
void write_seal(const Seals::Seal& seal, stored::Seal& out);

// Throws Damaged if the fact does not fit the contents.
void replay(const stored::Fact& fact, Contents& contents);
// After the last fact: throws Damaged unless together they made a table that commands could have.
void finish_replay(Contents& contents);

}  // namespace baize::table
