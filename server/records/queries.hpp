#pragma once

// Answers the queries that read a table name's documents. They run away from the table, on a copy
// of its recorder's state. Each function is for a request that has the body of that name, and
// throws table::Refused for a bad one, or store::Failure.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "base/units.hpp"
#include "base/work_meter.hpp"
#include "codec/limits.hpp"
#include "codec/records.pb.h"
#include "store/documents.hpp"

namespace baize::records {

// This is Store::read_documents for one table name.
using ReadDocuments =
    std::function<std::vector<store::Document>(const store::KeyRange&, std::size_t enough_bytes)>;

struct Query {
  // All the documents that this state implies are durable.
  const stored::Records& state;
  const ReadDocuments& read;
  const v1::Request& request;
  const codec::Limits& limits;
  // This is the time on the wall clock.
  Milliseconds time;
  // A page ends early once this has passed its cap.
  WorkMeter& work;
  // This is the subject of the player or watcher who asks, or null if a dealer does.
  const std::string* subject;
};

void answer_list_rounds(const Query& query, v1::Reply& reply);
void answer_list_bets(const Query& query, v1::Reply& reply);
// This is for a GetTotals that names a round.
void answer_sealed_totals(const Query& query, v1::Reply& reply);

}  // namespace baize::records
