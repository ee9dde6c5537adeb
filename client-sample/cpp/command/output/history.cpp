#include "command/output/history.hpp"

#include "command/output/records.hpp"

namespace baize::command {

Record round_row(const v1::RoundRecord& round) {
  // A round that was never sealed has no totals, which is not the same as totals of 0.
  return {{"round", Value::whole(round.number())},
          {"opened", time_value(round.opened_at())},
          {"sealed", time_value(round.sealed_at())},
          {"announced", time_value(round.announced_at())},
          {"result", round.has_result() ? Value::text(round.result()) : Value()},
          {"void", Value::flag(round.voided())},
          {"count", round.sealed() ? Value::whole(round.count()) : Value()},
          {"value", round.sealed() ? Value::whole(round.value()) : Value()},
          {"epoch", Value::whole(round.epoch())},
          {"restored", Value::flag(round.restored())}};
}

Record bet_row(const v1::RoundRecord& round, const v1::Bet& bet) {
  return {{"round", Value::whole(round.number())},
          {"sequence", Value::whole(bet.sequence())},
          {"time", time_value(bet.time())},
          {"subject", Value::text(bet.subject())},
          {"key", Value::text(bet.key())},
          {"zone", bet.zone().empty() ? Value() : Value::text(bet.zone())},
          {"owner", Value::text(bet.owner())},
          {"count", Value::integer(bet.count())},
          {"value", Value::integer(bet.value())},
          {"epoch", Value::whole(round.epoch())},
          {"counter", Value::whole(bet.counter())},
          {"carried", Value::flag(bet.carried())},
          {"after_seal", Value::flag(round.sealed() && bet.sequence() > round.sealed_sequence())}};
}

}  // namespace baize::command
