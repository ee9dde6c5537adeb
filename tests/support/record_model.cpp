#include "support/record_model.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace baize::tests {
namespace {

// These are a count and a value for each zone and owner.
using Sums = std::map<std::pair<std::string, std::string>, std::pair<std::int64_t, std::int64_t>>;

template <typename Row>
void add(const Row& row, std::int64_t sign, Sums& sums) {
  auto& [count, value] = sums[{row.zone(), row.owner()}];
  count += sign * static_cast<std::int64_t>(row.count());
  value += sign * static_cast<std::int64_t>(row.value());
}

void add_difference(const v1::TotalsPage& before, const v1::TotalsPage& after,
                    const v1::Bet& sender, v1::BetPage& bets) {
  Sums sums;
  for (const v1::OwnerTotal& row : before.totals()) add(row, -1, sums);
  for (const v1::OwnerTotal& row : after.totals()) add(row, 1, sums);
  for (const auto& [stake, sum] : sums) {
    if (sum.first == 0 && sum.second == 0) continue;
    v1::Bet& bet = *bets.add_bets() = sender;
    bet.set_zone(stake.first);
    bet.set_owner(stake.second);
    bet.set_count(sum.first);
    bet.set_value(sum.second);
  }
}

}  // namespace

void RecordModel::follow(const Model& before, const Model& after, const v1::Request& command,
                         std::uint64_t epoch, const v1::Bet& sender) {
  if (command.has_create_table()) {
    start(after, epoch, sender);
    return;
  }
  Round& round = rounds_.rbegin()->second;
  if (round.days != 0) add_difference(before.totals(), after.totals(), sender, round.bets);
  if (command.has_open_round() || command.has_delete_table()) {
    end(sender.time());
    if (command.has_open_round()) start(after, epoch, sender);
    return;
  }

  v1::RoundRecord& record = round.record;
  const v1::Round& now = after.round();
  if (now.sealed() && !record.sealed()) {
    record.set_sealed(true);
    record.set_sealed_at(now.deadline() == 0 ? sender.time()
                                             : std::min(sender.time(), now.deadline()));
    record.set_sealed_sequence(sender.sequence());
    record.set_count(after.chips().size());
    record.set_value(sum_of(after.chips(), std::nullopt).value());
  }
  if (command.has_announce() && record.announced_at() == 0) {
    record.set_announced_at(sender.time());
    record.set_voided(now.voided());
    if (now.has_result()) record.set_result(now.result());
  }
}

void RecordModel::start(const Model& table, std::uint64_t epoch, const v1::Bet& sender) {
  Round& round = rounds_[table.round().number()];
  round.days = table.settings().record_days();
  round.record.set_epoch(epoch);
  round.record.set_number(table.round().number());
  round.record.set_opened_at(sender.time());
  round.record.set_has_bets(round.days != 0);
  v1::Bet carried;
  carried.set_sequence(sender.sequence());
  carried.set_time(sender.time());
  carried.set_carried(true);
  if (round.days != 0) add_difference({}, table.totals(), carried, round.bets);
}

void RecordModel::end(std::uint64_t time) {
  Round& round = rounds_.rbegin()->second;
  if (!round.record.sealed()) round.record.set_voided(true);
  if (round.days != 0) round.record.set_kept_until(time + round.days * 86'400'000);
}

v1::TotalsPage sum_up(const v1::BetPage& bets, std::uint64_t last_sequence) {
  Sums sums;
  for (const v1::Bet& bet : bets.bets()) {
    if (bet.sequence() <= last_sequence) add(bet, 1, sums);
  }
  v1::TotalsPage page;
  for (const auto& [stake, sum] : sums) {
    if (sum.first == 0 && sum.second == 0) continue;
    v1::OwnerTotal& row = *page.add_totals();
    row.set_zone(stake.first);
    row.set_owner(stake.second);
    row.set_count(static_cast<std::uint64_t>(sum.first));
    row.set_value(static_cast<std::uint64_t>(sum.second));
  }
  return page;
}

}  // namespace baize::tests
