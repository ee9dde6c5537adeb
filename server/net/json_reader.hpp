#pragma once

#include <google/protobuf/message.h>

#include <string_view>

namespace baize::net {

// Fills in an empty message from its form in protobuf's JSON, or throws table::Refused with the
// path of the field at fault. It stops at the first fault, so no input gets deeper than the schema
// goes.
//
// Protobuf's own reader is too lenient for requests that move money. It takes the last of two
// fields of one name, skips a null, reads "yes" as true, and takes text that is not JSON. So
// `"owner": null` in a filter would match everyone's chips. This reader refuses all of those.
//
// The schema must have no maps, no floats and none of protobuf's well-known types.
void read_json(std::string_view text, google::protobuf::Message& message);

}  // namespace baize::net
