#pragma once

// Writes facts. A fact is what the journal says of one change, as facts.proto describes.

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <string>

#include "codec/facts.pb.h"
#include "table/table.hpp"

namespace baize::codec {

// `table` is as the change left it.
void encode_fact(const table::Table& table, const table::Change& change, stored::Fact& out);

// A stored chip is its x, y, radius, value, owner and tag.
inline constexpr int kNumbersPerChip = 6;

// Adds chips to one fact, which holds each of their texts once.
class ChipWriter {
 public:
  ChipWriter(const table::Labels& labels, stored::Chips& out) : labels_(labels), out_(out) {}

  void add(const geometry::Circle& circle, const table::Chip& chip);

 private:
  std::int64_t text_number(table::Label label);

  const table::Labels& labels_;
  stored::Chips& out_;
  // Most facts have one text, which then needs no map.
  table::Label first_ = table::Label::kEmpty;
  boost::unordered_flat_map<table::Label, std::int64_t> numbers_;
};

void write_zone(const table::Zone& zone, stored::Zone& out);
void write_settings(const table::Settings& settings, stored::Settings& out);
void add_allowance(const std::string& owner, std::uint64_t value, stored::Fact& out);

}  // namespace baize::codec
