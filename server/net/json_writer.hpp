#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace baize::net {

// Gives the message in protobuf's JSON, on one line. Fields have their names in the schema. Zeros,
// empty strings and empty lists are written too, so only a field that can be absent ever is: a
// message, an `optional` field or a member of a oneof.
//
// Protobuf's own writer can give the same JSON, but it takes 40 microseconds for the reply to a bet
// and 150 ms for a full page of chips.
//
// The schema must have no maps, no floats and none of protobuf's well-known types, and the
// message's numbers must be finite.
std::string write_json(const google::protobuf::Message& message);

}  // namespace baize::net
