#pragma once

// The keys of a table name's documents. They are stored, so they can never change. A key is one
// letter and some numbers of eight bytes, highest first:
//
//   letter  then                                   the document holds
//   r       the serial, counted down               a RoundHead, once the round has ended
//   t       the serial; the chunk's last row       a TotalsChunk
//   b       the serial; the rows up to its end     a BetPage
//   e       an epoch of a deleted table            an EpochSpan
//   k       an epoch; a sequence number            a ChangeResult that is too large for memory
//
// codec/records.proto has those messages, and says what a serial is. A chunk is named after its
// end, so the first key that is not lower than a row's is that of the chunk which has the row.

#include <cstdint>
#include <string>
#include <string_view>

#include "store/documents.hpp"

namespace baize::records {

std::string round_key(std::uint64_t serial);
// Gives the rounds from `newest` down to `oldest`, which is at least 1.
store::KeyRange round_keys(std::uint64_t newest, std::uint64_t oldest);

std::string totals_key(std::uint64_t serial, std::string_view zone, std::string_view owner);
// The last chunk has this key, which is higher than that of any row.
std::string last_totals_key(std::uint64_t serial);
store::KeyRange totals_keys(std::uint64_t serial);

std::string bets_key(std::uint64_t serial, std::uint64_t end_row);
store::KeyRange bets_keys(std::uint64_t serial);

std::string epoch_key(std::uint64_t epoch);
std::string reply_key(std::uint64_t epoch, std::uint64_t sequence);

// Gives the range that holds this key alone.
store::KeyRange only(const std::string& key);

// These two read a number back from a key.
std::uint64_t serial_in(std::string_view key_of_round);
std::uint64_t end_row_in(std::string_view key_of_bets);

}  // namespace baize::records
