#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codec/queries.hpp"
#include "codec/refusal.hpp"
#include "records/keys.hpp"
#include "records/lookup.hpp"
#include "records/queries.hpp"

namespace baize::records {
namespace {

using codec::refuse;
using table::Field;

// Makes one page of a round's bets. The round's rows are numbered from 0, and its head says how
// many there are. So a row that is missing cannot pass unnoticed.
class BetsSearch {
 public:
  BetsSearch(const Query& query, v1::BetPage& page)
      : query_(query), message_(query.request.list_bets()), page_(page) {}

  void run() {
    choose_owner();
    find_round();
    *page_.mutable_round() = head_.record();
    // A dealer's work has no cap, but a search for one key must not keep other readers waiting.
    constexpr std::size_t kMaxChunks = 64;
    for (std::size_t chunks = 1; next_row_ < head_.bets(); ++chunks) {
      read_chunk();
      if (is_full() || query_.work.is_over() || chunks == kMaxChunks) break;
    }
    // The name of a page holds its round, since the newest round may be another by then.
    if (next_row_ < head_.bets())
      page_.set_next_page(std::to_string(serial_) + ' ' + std::to_string(next_row_));
  }

 private:
  void choose_owner() {
    if (message_.has_owner()) owner_ = message_.owner();
    if (query_.subject == nullptr) return;
    if (owner_ && *owner_ != *query_.subject)
      refuse(v1::CODE_FORBIDDEN, "only a dealer may read another's bets", root_.child("owner"));
    owner_ = *query_.subject;
  }

  void find_round() {
    std::string name = "that round";
    if (message_.page().empty()) {
      const stored::EpochSpan span = find_span(query_, message_.epoch(), root_);
      const std::uint64_t round = message_.round() == 0 ? span.last_round() : message_.round();
      name = "round " + std::to_string(round);
      if (round < span.first_round() || round > span.last_round())
        refuse_round("there has been no " + name + (message_.epoch() == 0 ? "" : " in that epoch"));
      serial_ = span.base() + round;
    } else {
      const std::vector<std::uint64_t> numbers = read_page(message_.page(), 2, root_);
      serial_ = numbers[0];
      next_row_ = numbers[1];
    }
    std::optional<stored::RoundHead> head = find_head(query_, serial_);
    if (!head) refuse_round(name + " is no longer kept");
    if (!head->record().has_bets()) {
      refuse_round("the bets of " + name +
                   (head->record().kept_until() != 0
                        ? " are no longer kept"
                        : " are not kept, since the table had no record_days when it opened"));
    }
    if (next_row_ > head->bets()) codec::refuse_page(root_);
    head_ = std::move(*head);
  }

  // Takes rows from the chunk that has the next one. The last rows of the round under way are in
  // the tail.
  void read_chunk() {
    const std::uint64_t rows = head_.bets();
    const auto found =
        read_counted(query_, {bets_key(serial_, next_row_ + 1), bets_key(serial_, rows + 1)});
    const bool is_tail = found.empty() && is_under_way(query_.state, serial_);
    chunk_.Clear();
    if (is_tail) {
      parse(query_.state.tail(), chunk_);
      query_.work.scan(2 * query_.state.tail().size());
    } else if (!found.empty()) {
      parse(found.front().bytes, chunk_);
    }
    const std::uint64_t end = found.empty() ? rows : end_row_in(found.front().key);
    const auto size = static_cast<std::uint64_t>(chunk_.bets_size());
    if (end - next_row_ > size) refuse_round("its bets are not wholly kept");

    for (; next_row_ < end && !is_full(); ++next_row_) {
      const v1::Bet& row = chunk_.bets(static_cast<int>(size - (end - next_row_)));
      if ((owner_ && row.owner() != *owner_) || (message_.has_key() && row.key() != message_.key()))
        continue;
      *page_.add_bets() = row;
      bytes_ += row.ByteSizeLong();
      query_.work.encode(2);
    }
  }

  bool is_full() const {
    const std::size_t entries = codec::page_entries(message_.page_size(), query_.limits);
    return static_cast<std::size_t>(page_.bets_size()) == entries ||
           bytes_ >= query_.limits.page_bytes();
  }

  [[noreturn]] void refuse_round(const std::string& problem) const {
    refuse(v1::CODE_RECORD_NOT_FOUND, problem, root_.child("round"));
  }

  const Query& query_;
  const v1::ListBets& message_;
  v1::BetPage& page_;
  const Field root_{"list_bets"};
  std::optional<std::string> owner_;

  std::uint64_t serial_ = 0;
  stored::RoundHead head_;
  std::uint64_t next_row_ = 0;
  v1::BetPage chunk_;
  std::size_t bytes_ = 0;
};

}  // namespace

void answer_list_bets(const Query& query, v1::Reply& reply) {
  BetsSearch(query, *reply.mutable_bets()).run();
}

}  // namespace baize::records
