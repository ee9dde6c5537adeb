#pragma once

// Decodes requests into a table's commands. Decoding refuses nothing: the table checks what it is
// given. The results point into the request.

#include "baize/v1/baize.pb.h"
#include "table/command.hpp"

namespace baize::codec {

// Each of these is for a request that has the body of that name.
table::Command decode_change(const v1::Request& request);
table::Command decode_create_table(const v1::Request& request);
table::Command decode_delete_table(const v1::Request& request);
table::Command decode_set_zones(const v1::Request& request);
table::Command decode_remove_zones(const v1::Request& request);
table::Command decode_replace_settings(const v1::Request& request);
table::Command decode_grant_allowances(const v1::Request& request);
table::Command decode_open_round(const v1::Request& request);
table::Command decode_seal(const v1::Request& request);
table::Command decode_announce(const v1::Request& request);

// Queries have these two parts as well.
table::input::Shape decode(const v1::Shape& shape);
table::input::Filter decode(const v1::Filter& filter);

}  // namespace baize::codec
