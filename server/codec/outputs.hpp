#pragma once

// What clients are told of a change: the sender gets its result, and watchers get its update.
// facts.hpp makes the journal's entry from the same change.

#include "baize/v1/requests.pb.h"
#include "baize/v1/watch.pb.h"
#include "codec/limits.hpp"
#include "table/table.hpp"

namespace baize::codec {

void encode_result(const table::Change& change, const Limits& limits, v1::ChangeResult& out);

// `table` is as the change left it. This leaves out the table's name. It gives false if
// watchers need a snapshot instead, because the settings were replaced or the update is sure not to
// fit a frame. It then leaves the lists of chips unfinished.
bool encode_update(const table::Table& table, const table::Change& change, const Limits& limits,
                   v1::Update& out);

}  // namespace baize::codec
