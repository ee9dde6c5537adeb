#pragma once

// Every kind of request is described once, in `kind_of`. The rest of the service asks that function
// and does not switch over the kinds itself.

#include <cstddef>
#include <cstdint>

#include "baize/v1/baize.pb.h"
#include "codec/queries.hpp"
#include "records/queries.hpp"
#include "service/limits.hpp"
#include "table/command.hpp"

namespace baize::service {

// Says which part of the service answers a request.
enum class Route : std::uint8_t {
  // The request has no body that this server knows.
  kUnknown,
  // The session answers these three by itself.
  kHello,
  kRenew,
  kPing,
  // The store's list of tables answers this one.
  kListTables,
  // The table that the request names answers the rest. `is_for_table` needs them to come last.
  kWatch,
  kUnwatch,
  kQuery,
  kCommand,
};

struct RequestKind {
  // This is the name of the body's field in baize.proto.
  const char* name = "";
  Route route = Route::kUnknown;
  // A token of a lower role may not send it.
  v1::Role min_role = v1::ROLE_DEALER;
  // A request for a table has at most one of these handlers. They are for a query about the table
  // as it stands, for a query about its records, and for a command.
  void (*answer)(const codec::Query&, v1::Reply&) = nullptr;
  void (*answer_from_records)(const records::Query&, v1::Reply&) = nullptr;
  table::Command (*decode)(const v1::Request&) = nullptr;
  // The reply to this command carries a ChangeResult.
  bool has_result = false;
  // Bounds the size of the reply. It is null if the reply is always small.
  std::size_t (*reply_bytes)(const v1::Request&, const Limits&) = nullptr;

  bool is_for_table() const { return route >= Route::kWatch; }
};

RequestKind kind_of(const v1::Request& request);

}  // namespace baize::service
