#pragma once

// What clients are told of a change: the sender gets its result, and watchers get its update.
// facts.hpp makes the journal's entry from the same change.

#include <cstddef>
#include <cstdint>
#include <string>

#include "baize/v1/requests.pb.h"
#include "codec/limits.hpp"
#include "table/table.hpp"

namespace baize::codec {

void encode_result(const table::Change& change, const Limits& limits, v1::ChangeResult& out);

// Describes the bytes that stand for one update in a table's history.
struct EncodedUpdate {
  enum class Form : std::uint8_t {
    // See drop_rows.hpp.
    kRow,
    kFrame,
    // There are no bytes. Watchers need a snapshot instead, because the settings were replaced or
    // the update does not fit a frame.
    kGap,
  };

  Form form = Form::kGap;
  std::size_t bytes = 0;
  // This is the size of its frame, or for a row an estimate of that.
  std::size_t frame_bytes = 0;
  // This is the table's checksum after the update.
  std::uint32_t checksum = 0;
};

// Appends the change's update to `out`. `table` is as the change left it.
EncodedUpdate encode_update(const std::string& name, const table::Table& table,
                            const table::Change& change, const Limits& limits, std::string& out);

}  // namespace baize::codec
