#include "records/queries.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "codec/queries.hpp"
#include "codec/refusal.hpp"
#include "records/keys.hpp"
#include "records/lookup.hpp"
#include "records/recorder.hpp"

namespace baize::records {
namespace {

using codec::refuse;
using table::Field;

// A row's zone and owner, by which totals are sorted.
using RowKey = std::pair<std::string, std::string>;

RowKey key_of(const v1::OwnerTotal& row) { return {row.zone(), row.owner()}; }

// Finds rows in a round's sealed totals, and reads only the chunks that have them.
class TotalsCursor {
 public:
  TotalsCursor(const Query& query, std::uint64_t serial) : query_(query), serial_(serial) {}

  // Gives the first row that is not below `wanted`, which must not be below that of the last call.
  // The result holds until the next call, and is null at the end.
  const v1::OwnerTotal* first_from(const RowKey& wanted) {
    if (chunk_.rows().empty() || key_of(*chunk_.rows().rbegin()) < wanted) {
      if (is_last_) return nullptr;
      load(totals_key(serial_, wanted.first, wanted.second));
    }
    const auto is_lower = [&wanted](const v1::OwnerTotal& row) {
      return std::tie(row.zone(), row.owner()) < std::tie(wanted.first, wanted.second);
    };
    const auto row = std::partition_point(chunk_.rows().begin(), chunk_.rows().end(), is_lower);
    return row == chunk_.rows().end() ? nullptr : &*row;
  }

 private:
  void load(const std::string& key) {
    const auto found = read_counted(query_, {key, totals_keys(serial_).end});
    if (!found.empty()) parse(found.front().bytes, chunk_);
    if (found.empty() || chunk_.previous() >= key) {
      const Field root("get_totals");
      refuse(v1::CODE_SEAL_NOT_FOUND, "its totals are not wholly kept", root.child("round"));
    }
    is_last_ = found.front().key == last_totals_key(serial_);
  }

  const Query& query_;
  const std::uint64_t serial_;
  stored::TotalsChunk chunk_;
  bool is_last_ = false;
};

// Gives the serial of the round whose totals are asked for.
std::uint64_t find_seal(const Query& query, const Field& root) {
  const v1::GetTotals& message = query.request.get_totals();
  const stored::EpochSpan span = find_span(query, message.epoch(), root);
  const std::uint64_t round = message.round();
  const bool is_in_span = span.first_round() <= round && round <= span.last_round();
  const auto head = is_in_span ? find_head(query, span.base() + round) : std::nullopt;
  if (head && head->record().sealed()) return span.base() + round;

  const bool may_come =
      round >= span.last_round() && is_under_way(query.state, span.base() + span.last_round());
  if (head && !may_come) {
    refuse(v1::CODE_SEAL_NOT_FOUND, "round " + std::to_string(round) + " ended with no seal",
           root.child("round"));
  }
  refuse(v1::CODE_SEAL_NOT_FOUND,
         "round " + std::to_string(round) +
             (may_come ? " has not been sealed yet"
                       : " is not among the last " + std::to_string(kRecentRounds) +
                             " that were sealed"),
         root.child("round"));
}

}  // namespace

void answer_list_rounds(const Query& query, v1::Reply& reply) {
  const v1::ListRounds& message = query.request.list_rounds();
  const Field root("list_rounds");
  std::uint64_t newest = last_serial(query.state);
  std::uint64_t oldest = 1;
  if (!message.all_epochs()) {
    const stored::EpochSpan span = find_span(query, message.epoch(), root);
    newest = span.base() + span.last_round();
    oldest = span.base() + span.first_round();
  } else if (message.epoch() != 0) {
    refuse(v1::CODE_INVALID_ARGUMENT, "must be left out if all_epochs is set", root.child("epoch"));
  } else if (newest == 0) {
    codec::refuse_missing_table(query.request.table());
  }
  // A page is named by the serial of its first round.
  if (!message.page().empty()) newest = std::min(newest, read_page(message.page(), 1, root)[0]);

  v1::RoundPage& page = *reply.mutable_rounds();
  const auto entries = static_cast<int>(codec::page_entries(message.page_size(), query.limits));
  std::size_t bytes = 0;
  const auto is_full = [&] {
    return page.rounds_size() == entries || bytes >= query.limits.page_bytes();
  };
  const auto add = [&](const stored::RoundHead& head) {
    *page.add_rounds() = head.record();
    bytes += head.record().ByteSizeLong();
    query.work.encode(1);
  };
  if (newest >= oldest && is_under_way(query.state, newest)) {
    add(query.state.round());
    --newest;
  }
  // A round's head takes about this much, so few more are read than the page has room for.
  constexpr std::size_t kHeadBytes = 64;
  while (newest >= oldest && !is_full()) {
    const std::size_t room = kHeadBytes * static_cast<std::size_t>(entries - page.rounds_size());
    const auto found =
        read_counted(query, round_keys(newest, oldest), std::min(room, 64 * kKibibyte));
    if (found.empty()) return;
    for (auto document = found.begin(); document != found.end() && !is_full(); ++document) {
      if (const auto head = read_head(query, *document)) add(*head);
      newest = serial_in(document->key) - 1;
    }
    if (query.work.is_over()) break;
  }
  if (newest >= oldest) page.set_next_page(std::to_string(newest));
}

void answer_sealed_totals(const Query& query, v1::Reply& reply) {
  const v1::GetTotals& message = query.request.get_totals();
  const Field root("get_totals");
  // A page of totals is named by its first row, or by where that would be.
  v1::OwnerTotal first;
  if (!first.ParseFromString(message.page())) codec::refuse_page(root);
  TotalsCursor cursor(query, find_seal(query, root));

  v1::TotalsPage& page = *reply.mutable_totals();
  const std::size_t entries = codec::totals_page_entries(message.page_size(), query.limits);
  RowKey next = std::max(key_of(first), RowKey(message.zone(), ""));
  for (bool has_moved = false;; has_moved = true) {
    const v1::OwnerTotal* row = cursor.first_from(next);
    if (row == nullptr || (message.has_zone() && row->zone() != message.zone())) return;
    const bool is_wanted = !message.has_owner() || row->owner() == message.owner();
    const bool is_full = static_cast<std::size_t>(page.totals_size()) == entries;
    if ((is_wanted && is_full) || (has_moved && query.work.is_over())) {
      page.set_next_page(row->SerializeAsString());
      return;
    }
    query.work.encode(1);
    // For one owner this leaps from zone to zone. No text comes between another and that text with
    // a zero byte added.
    if (is_wanted) {
      *page.add_totals() = *row;
      next = {row->zone(), row->owner() + '\0'};
    } else if (row->owner() < message.owner()) {
      next = {row->zone(), message.owner()};
    } else {
      next = {row->zone() + '\0', ""};
    }
  }
}

}  // namespace baize::records
