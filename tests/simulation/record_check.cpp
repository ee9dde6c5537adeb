#include "simulation/record_check.hpp"

#include <cstdint>
#include <set>
#include <utility>

#include "support/pages.hpp"

namespace baize::tests {
namespace {

v1::Request about(const std::string& table) {
  v1::Request request;
  request.set_table(table);
  return request;
}

void check_round(Stage& stage, TestClient& dealer, const Auditor::Life& life,
                 const v1::RoundRecord& record) {
  const RecordModel::Round& expected = life.records.rounds().at(record.number());
  require(same(record, expected.record), "a round's record tells what happened in it");

  v1::TotalsPage sealed;
  if (record.sealed()) {
    v1::Request query = about(life.table);
    query.mutable_get_totals()->set_epoch(record.epoch());
    query.mutable_get_totals()->set_round(record.number());
    sealed = all_totals(dealer, query);
    require(same(sealed, life.seals.at(record.number())),
            "sealed totals are those of the chips applied before the seal");
    ++stage.events["sealed totals compared"];
  }
  if (!record.has_bets()) return;

  v1::Request query = about(life.table);
  query.mutable_list_bets()->set_epoch(record.epoch());
  query.mutable_list_bets()->set_round(record.number());
  query.mutable_list_bets()->set_page_size(stage.random.between(0, 1) * 7);
  const v1::BetPage bets = all_bets(dealer, query);
  require(same(bets, expected.bets), "a round has a row for each stake that a command changed");
  if (!record.sealed()) return;
  require(same(sum_up(bets, record.sealed_sequence()), sealed),
          "a round's bets add up to its sealed totals");
  if (!bets.bets().empty())
    ++stage.events[life.is_deleted ? "deleted table's bets added up" : "bets added up"];
}

}  // namespace

void check_records(Stage& stage, TestClient& dealer, const std::string& table) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> expected;
  bool has_lived = false;
  for (const auto& [epoch, life] : stage.auditor.lives()) {
    if (life.table != table) continue;
    has_lived = true;
    for (const auto& [number, round] : life.records.rounds()) {
      if (!life.is_deleted || round.days != 0) expected.emplace(epoch, number);
    }
  }
  v1::Request query = about(table);
  query.mutable_list_rounds()->set_all_epochs(true);
  query.mutable_list_rounds()->set_page_size(stage.random.between(0, 3));
  if (expected.empty() && dealer.call(query).refusal().code() == v1::CODE_TABLE_NOT_FOUND) return;
  require(has_lived, "a name that never had a table has no rounds");

  const v1::RoundPage rounds = all_rounds(dealer, query);
  for (const v1::RoundRecord& record : rounds.rounds()) {
    require(expected.erase({record.epoch(), record.number()}) == 1,
            "a round is listed once, and only while it is kept");
    check_round(stage, dealer, stage.auditor.lives().at(record.epoch()), record);
  }
  require(expected.empty(), "every round that is kept is listed");
}

}  // namespace baize::tests
