#pragma once

// What the queries share: finding an epoch's rounds and a round's head, and telling whether those
// are still kept. That goes by the clock, so it does not matter when the store purges them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/records.pb.h"
#include "records/queries.hpp"
#include "store/documents.hpp"
#include "table/refusal.hpp"

namespace baize::records {

// Reads documents, and counts the work.
std::vector<store::Document> read_counted(const Query& query, const store::KeyRange& keys,
                                          std::size_t enough_bytes = 0);
// Throws store::Damaged if the bytes are not such a message.
void parse(const std::string& bytes, google::protobuf::Message& message);

// Gives the rounds of one of the state's own epochs.
stored::EpochSpan span_of_epoch(const stored::Records& state, int index);

// Gives the rounds of an epoch, or with 0 those of the newest life. Throws Refused if it has none
// on record. `body` is the query's field.
stored::EpochSpan find_span(const Query& query, std::uint64_t epoch, const table::Field& body);

// Gives the serial of the newest round.
std::uint64_t last_serial(const stored::Records& state);
// Tells whether that is the round under way, whose head is in no document yet.
bool is_under_way(const stored::Records& state, std::uint64_t serial);

// Gives the head in a round's document as it stands now, unless the round is no longer kept.
std::optional<stored::RoundHead> read_head(const Query& query, const store::Document& document);
std::optional<stored::RoundHead> find_head(const Query& query, std::uint64_t serial);

// Reads the numbers that name a page. Throws Refused unless there are that many.
std::vector<std::uint64_t> read_page(std::string_view page, std::size_t count,
                                     const table::Field& body);

}  // namespace baize::records
