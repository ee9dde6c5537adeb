#pragma once

// Rebuilds the contents of a table from the facts that the journal holds.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "codec/facts.pb.h"
#include "table/contents.hpp"

namespace baize::codec {

// The stored data is such that no run of the server can have written it.
class Damaged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Damaged if the fact does not fit the contents.
void replay(const stored::Fact& fact, table::Contents& contents);

// Gives the owner and the value of the chip in a list that has just one, or throws Damaged.
std::pair<std::string, std::int64_t> read_only_chip(const stored::Chips& chips);

// Call this after the last fact. It throws Damaged unless commands could have made such a table.
void finish_replay(table::Contents& contents);

}  // namespace baize::codec
