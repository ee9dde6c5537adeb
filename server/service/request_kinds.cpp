#include "service/request_kinds.hpp"

#include <algorithm>

#include "codec/commands.hpp"

namespace baize::service {
namespace {

std::size_t one_page(const v1::Request& /*request*/, const Limits& limits) {
  return limits.page_bytes();
}

// The reply to a change has a row for each zone and owner among the removed chips. If it reports
// stakes, each chip can add two more.
std::size_t rows_of_change(const v1::Request& request, const Limits& limits) {
  const v1::Change& change = request.change();
  const v1::Removal& removal = change.remove();
  if (removal.all() || removal.has_matching()) return limits.frame_bytes;
  auto rows = static_cast<std::size_t>(removal.ids_size());
  if (change.report_stakes())
    rows += 2 * (rows + static_cast<std::size_t>(change.moves_size() + change.drops_size()));
  return std::min(rows * limits.total_row_bytes(), limits.frame_bytes);
}

std::size_t rows_of_grants(const v1::Request& request, const Limits& limits) {
  const auto rows = static_cast<std::size_t>(request.grant_allowances().grants_size());
  return std::min(rows * limits.total_row_bytes(), limits.frame_bytes);
}

std::size_t rows_of_clearing(const v1::Request& request, const Limits& limits) {
  return request.open_round().clear() ? limits.frame_bytes : 0;
}

RequestKind query(const char* name, decltype(RequestKind::answer) answer) {
  return {.name = name,
          .route = Route::kQuery,
          .min_role = v1::ROLE_WATCHER,
          .answer = answer,
          .reply_bytes = one_page};
}

RequestKind query_of_records(const char* name, v1::Role min_role,
                             decltype(RequestKind::answer_from_records) answer) {
  return {.name = name,
          .route = Route::kQuery,
          .min_role = min_role,
          .answer_from_records = answer,
          .reply_bytes = one_page};
}

RequestKind dealers_command(const char* name, decltype(RequestKind::decode) decode) {
  return {.name = name, .route = Route::kCommand, .min_role = v1::ROLE_DEALER, .decode = decode};
}

}  // namespace

// The switch has no default, so the compiler asks for a case when the schema gains a request.
RequestKind kind_of(const v1::Request& request) {
  switch (request.body_case()) {
    case v1::Request::kHello:
      return {.name = "hello", .route = Route::kHello, .min_role = v1::ROLE_WATCHER};
    case v1::Request::kRenew:
      return {.name = "renew", .route = Route::kRenew, .min_role = v1::ROLE_WATCHER};
    case v1::Request::kPing:
      return {.name = "ping", .route = Route::kPing, .min_role = v1::ROLE_WATCHER};
    case v1::Request::kListTables:
      return {.name = "list_tables",
              .route = Route::kListTables,
              .min_role = v1::ROLE_WATCHER,
              .reply_bytes = one_page};
    case v1::Request::kWatch:
      return {.name = "watch", .route = Route::kWatch, .min_role = v1::ROLE_WATCHER};
    case v1::Request::kUnwatch:
      return {.name = "unwatch", .route = Route::kUnwatch, .min_role = v1::ROLE_WATCHER};

    case v1::Request::kGetSummary:
      return query("get_summary", codec::answer_get_summary);
    case v1::Request::kListChips:
      return query("list_chips", codec::answer_list_chips);
    case v1::Request::kHit:
      return query("hit", codec::answer_hit);
    case v1::Request::kGetTotals:
      return request.get_totals().round() == 0
                 ? query("get_totals", codec::answer_get_totals)
                 : query_of_records("get_totals", v1::ROLE_WATCHER, records::answer_sealed_totals);
    case v1::Request::kListRounds:
      return query_of_records("list_rounds", v1::ROLE_WATCHER, records::answer_list_rounds);
    case v1::Request::kListBets:
      return query_of_records("list_bets", v1::ROLE_PLAYER, records::answer_list_bets);
    case v1::Request::kGetAllowance:
      return {.name = "get_allowance",
              .route = Route::kQuery,
              .min_role = v1::ROLE_WATCHER,
              .answer = codec::answer_get_allowance};

    case v1::Request::kChange:
      return {.name = "change",
              .route = Route::kCommand,
              .min_role = v1::ROLE_PLAYER,
              .decode = codec::decode_change,
              .has_result = true,
              .reply_bytes = rows_of_change};
    case v1::Request::kOpenRound:
      return {.name = "open_round",
              .route = Route::kCommand,
              .min_role = v1::ROLE_DEALER,
              .decode = codec::decode_open_round,
              .has_result = true,
              .reply_bytes = rows_of_clearing};
    case v1::Request::kGrantAllowances:
      return {.name = "grant_allowances",
              .route = Route::kCommand,
              .min_role = v1::ROLE_DEALER,
              .decode = codec::decode_grant_allowances,
              .has_result = true,
              .reply_bytes = rows_of_grants};
    case v1::Request::kCreateTable:
      return dealers_command("create_table", codec::decode_create_table);
    case v1::Request::kDeleteTable:
      return dealers_command("delete_table", codec::decode_delete_table);
    case v1::Request::kSetZones:
      return dealers_command("set_zones", codec::decode_set_zones);
    case v1::Request::kRemoveZones:
      return dealers_command("remove_zones", codec::decode_remove_zones);
    case v1::Request::kReplaceSettings:
      return dealers_command("replace_settings", codec::decode_replace_settings);
    case v1::Request::kSeal:
      return dealers_command("seal", codec::decode_seal);
    case v1::Request::kAnnounce:
      return dealers_command("announce", codec::decode_announce);

    case v1::Request::BODY_NOT_SET:
      break;
  }
  return {};
}

}  // namespace baize::service
