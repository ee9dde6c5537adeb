#pragma once

// A table's past rounds and their bets, as the rows that `rounds` and `bets` print.

#include "baize/v1/requests.pb.h"
#include "command/output/record.hpp"

namespace baize::command {

Record round_row(const v1::RoundRecord& round);
Record bet_row(const v1::RoundRecord& round, const v1::Bet& bet);

}  // namespace baize::command
