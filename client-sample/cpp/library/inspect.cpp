#include "inspect.hpp"

#include <google/protobuf/descriptor.h>

#include <utility>

#include "baize/wire/text.hpp"

namespace baize::client::detail {
namespace {

using wire::is_utf8;

// Each of these gives the path of the first text that is not UTF-8, or an empty one. Reflection
// would cost more than all the rest of a request; a test holds them to the schema.

std::string element(const char* list, int index, const char* rest) {
  return std::string(list) + "[" + std::to_string(index) + "]" + rest;
}

std::string bad_text(const v1::Filter& filter, const char* path) {
  if (!is_utf8(filter.zone())) return std::string(path) + ".zone";
  if (!is_utf8(filter.owner())) return std::string(path) + ".owner";
  if (!is_utf8(filter.tag())) return std::string(path) + ".tag";
  return {};
}

std::string bad_text(const google::protobuf::RepeatedPtrField<v1::Zone>& zones, const char* path) {
  for (int index = 0; index < zones.size(); ++index) {
    if (!is_utf8(zones[index].name())) return element(path, index, ".name");
    if (!is_utf8(zones[index].group())) return element(path, index, ".group");
  }
  return {};
}

std::string bad_text(const google::protobuf::RepeatedPtrField<v1::AllowanceGrant>& grants,
                     const char* path) {
  for (int index = 0; index < grants.size(); ++index) {
    if (!is_utf8(grants[index].owner())) return element(path, index, ".owner");
  }
  return {};
}

std::string bad_text(const v1::GetTotals& query) {
  if (!is_utf8(query.zone())) return "get_totals.zone";
  if (!is_utf8(query.owner())) return "get_totals.owner";
  return {};
}

std::string bad_text(const v1::ListBets& query) {
  if (!is_utf8(query.owner())) return "list_bets.owner";
  if (!is_utf8(query.key())) return "list_bets.key";
  return {};
}

std::string bad_text(const v1::Change& change) {
  for (int index = 0; index < change.drops_size(); ++index) {
    if (!is_utf8(change.drops(index).zone())) return element("change.drops", index, ".zone");
    if (!is_utf8(change.drops(index).owner())) return element("change.drops", index, ".owner");
    if (!is_utf8(change.drops(index).tag())) return element("change.drops", index, ".tag");
  }
  return bad_text(change.remove().matching(), "change.remove.matching");
}

std::string bad_text(const v1::RemoveZones& removal) {
  for (int index = 0; index < removal.names_size(); ++index) {
    if (!is_utf8(removal.names(index))) return element("remove_zones.names", index, "");
  }
  return {};
}

std::string bad_text(const v1::Request& request) {
  if (!is_utf8(request.table())) return "table";
  if (!is_utf8(request.key().name())) return "key.name";
  switch (request.body_case()) {
    case v1::Request::kChange:
      return bad_text(request.change());
    case v1::Request::kCreateTable:
      return bad_text(request.create_table().zones(), "create_table.zones");
    case v1::Request::kSetZones:
      return bad_text(request.set_zones().zones(), "set_zones.zones");
    case v1::Request::kRemoveZones:
      return bad_text(request.remove_zones());
    case v1::Request::kReplaceSettings:
      return bad_text(request.replace_settings().zones(), "replace_settings.zones");
    case v1::Request::kOpenRound:
      return bad_text(request.open_round().grants(), "open_round.grants");
    case v1::Request::kGrantAllowances:
      return bad_text(request.grant_allowances().grants(), "grant_allowances.grants");
    case v1::Request::kAnnounce:
      return is_utf8(request.announce().result()) ? "" : "announce.result";
    case v1::Request::kListChips:
      return bad_text(request.list_chips().filter(), "list_chips.filter");
    case v1::Request::kGetTotals:
      return bad_text(request.get_totals());
    case v1::Request::kGetAllowance:
      return is_utf8(request.get_allowance().owner()) ? "" : "get_allowance.owner";
    case v1::Request::kListBets:
      return bad_text(request.list_bets());
    default:
      return {};
  }
}

template <typename Query, typename Page>
bool follow(Query& query, const Page& page) {
  query.set_page(page.next_page());
  return !page.next_page().empty();
}

}  // namespace

v1::Refusal refusal(v1::Code code, std::string message, bool retryable) {
  v1::Refusal result;
  result.set_code(code);
  result.set_message(std::move(message));
  result.set_retryable(retryable);
  return result;
}

v1::Refusal unavailable(std::string message) {
  return refusal(v1::CODE_UNAVAILABLE, std::move(message), true);
}

// With no default, the compiler asks for a decision on each new kind of request.
bool is_command(const v1::Request& request) {
  switch (request.body_case()) {
    case v1::Request::kChange:
    case v1::Request::kCreateTable:
    case v1::Request::kDeleteTable:
    case v1::Request::kSetZones:
    case v1::Request::kRemoveZones:
    case v1::Request::kOpenRound:
    case v1::Request::kSeal:
    case v1::Request::kAnnounce:
    case v1::Request::kReplaceSettings:
    case v1::Request::kGrantAllowances:
      return true;
    case v1::Request::kListTables:
    case v1::Request::kGetSummary:
    case v1::Request::kListChips:
    case v1::Request::kHit:
    case v1::Request::kGetTotals:
    case v1::Request::kGetAllowance:
    case v1::Request::kListRounds:
    case v1::Request::kListBets:
    case v1::Request::kWatch:
    case v1::Request::kUnwatch:
    case v1::Request::kHello:
    case v1::Request::kRenew:
    case v1::Request::kPing:
    case v1::Request::BODY_NOT_SET:
      break;
  }
  return false;
}

bool is_subscription(const v1::Request& request) {
  return request.has_watch() || request.has_unwatch();
}

std::optional<v1::Refusal> check_text(const v1::Request& request) {
  std::string field = bad_text(request);
  if (field.empty()) return std::nullopt;
  v1::Refusal result = refusal(v1::CODE_INVALID_ARGUMENT, field + " is not UTF-8 text");
  result.set_field(std::move(field));
  return result;
}

v1::Refusal too_large(const v1::Request& request, std::size_t bytes, std::size_t limit) {
  v1::Refusal result =
      refusal(v1::CODE_LIMIT_EXCEEDED, "the request takes " + std::to_string(bytes) +
                                           " bytes, and the server accepts at most " +
                                           std::to_string(limit));
  result.set_limit(static_cast<double>(limit));
  const auto* body = v1::Request::descriptor()->FindFieldByNumber(request.body_case());
  const std::size_t half = bytes / 2;
  if (request.note().size() > half) {
    result.set_field("note");
  } else if (request.table().size() > half) {
    result.set_field("table");
  } else if (request.key().name().size() > half) {
    result.set_field("key.name");
  } else if (body != nullptr) {
    result.set_field(body->name());
  }
  return result;
}

bool turn_page(v1::Request& request, const v1::Reply& reply) {
  switch (request.body_case()) {
    case v1::Request::kListTables:
      return follow(*request.mutable_list_tables(), reply.tables());
    case v1::Request::kListChips:
      return follow(*request.mutable_list_chips(), reply.chips());
    case v1::Request::kHit:
      return follow(*request.mutable_hit(), reply.chips());
    case v1::Request::kGetTotals:
      return follow(*request.mutable_get_totals(), reply.totals());
    case v1::Request::kListRounds:
      return follow(*request.mutable_list_rounds(), reply.rounds());
    case v1::Request::kListBets:
      return follow(*request.mutable_list_bets(), reply.bets());
    default:
      return false;
  }
}

}  // namespace baize::client::detail
