#include "records/lookup.hpp"

#include <algorithm>
#include <charconv>

#include "codec/queries.hpp"
#include "codec/refusal.hpp"
#include "records/keys.hpp"
#include "store/store.hpp"

namespace baize::records {

std::vector<store::Document> read_counted(const Query& query, const store::KeyRange& keys,
                                          std::size_t enough_bytes) {
  // Asking the store costs as much as meeting this many chips, and decoding what it gives costs
  // about two scans for each byte.
  constexpr std::size_t kMetByRead = 500;
  query.work.meet(kMetByRead);
  std::vector<store::Document> found = query.read(keys, enough_bytes);
  for (const store::Document& document : found) query.work.scan(2 * document.bytes.size());
  return found;
}

void parse(const std::string& bytes, google::protobuf::Message& message) {
  if (!message.ParseFromString(bytes)) throw store::Damaged("a document cannot be decoded");
}

stored::EpochSpan span_of_epoch(const stored::Records& state, int index) {
  stored::EpochSpan span;
  span.set_base(state.base());
  span.set_first_round(state.epochs(index).first_round());
  // The round that a restore interrupts is under way in both epochs.
  span.set_last_round(index + 1 < state.epochs_size() ? state.epochs(index + 1).first_round()
                                                      : state.round().record().number());
  return span;
}

stored::EpochSpan find_span(const Query& query, std::uint64_t epoch, const table::Field& body) {
  const stored::Records& state = query.state;
  stored::EpochSpan span;
  if (epoch == 0) {
    if (!state.has_round() || (state.deleted() && state.kept_until() <= query.time))
      codec::refuse_missing_table(query.request.table());
    span.set_base(state.base());
    span.set_first_round(1);
    span.set_last_round(state.round().record().number());
    return span;
  }
  for (int index = 0; index < state.epochs_size(); ++index) {
    if (state.epochs(index).epoch() == epoch) return span_of_epoch(state, index);
  }
  const std::vector<store::Document> found = read_counted(query, only(epoch_key(epoch)));
  if (found.empty()) {
    codec::refuse(v1::CODE_RECORD_NOT_FOUND,
                  "no round of epoch " + std::to_string(epoch) + " is on record",
                  body.child("epoch"));
  }
  parse(found.front().bytes, span);
  return span;
}

std::uint64_t last_serial(const stored::Records& state) {
  return state.base() + state.round().record().number();
}

bool is_under_way(const stored::Records& state, std::uint64_t serial) {
  return state.has_round() && !state.deleted() && serial == last_serial(state);
}

std::optional<stored::RoundHead> read_head(const Query& query, const store::Document& document) {
  stored::RoundHead head;
  parse(document.bytes, head);
  if (query.time < head.record().kept_until()) return head;
  head.mutable_record()->set_has_bets(false);
  const auto is_it = [&](const stored::Records::Recent& recent) {
    return query.state.base() + recent.round() == serial_in(document.key);
  };
  if (std::ranges::any_of(query.state.recent(), is_it)) return head;
  return std::nullopt;
}

std::optional<stored::RoundHead> find_head(const Query& query, std::uint64_t serial) {
  if (is_under_way(query.state, serial)) return query.state.round();
  if (serial > last_serial(query.state)) return std::nullopt;
  const std::vector<store::Document> found = read_counted(query, only(round_key(serial)));
  return found.empty() ? std::nullopt : read_head(query, found.front());
}

std::vector<std::uint64_t> read_page(std::string_view page, std::size_t count,
                                     const table::Field& body) {
  std::vector<std::uint64_t> numbers(count);
  for (std::uint64_t& number : numbers) {
    const std::string_view word = page.substr(0, page.find(' '));
    const auto [stop, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc{} || stop != word.end() || number > kMaxValue) codec::refuse_page(body);
    page.remove_prefix(std::min(page.size(), word.size() + 1));
  }
  if (!page.empty()) codec::refuse_page(body);
  return numbers;
}

}  // namespace baize::records
