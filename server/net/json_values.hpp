#pragma once

// Which JSON values a field of each protobuf type takes.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace baize::net {

// Any value of JSON but an object, a list or null.
using JsonValue = std::variant<bool, std::int64_t, std::uint64_t, double, std::string_view>;

// Sets the message's field to the value, or adds the value to it if the field is a list. Returns
// false, and changes nothing, if the field cannot take the value.
bool store_json_value(const JsonValue& value, const google::protobuf::FieldDescriptor& field,
                      google::protobuf::Message& message);

// Says what the field takes, in words that complete "must be".
std::string describe_json_value(const google::protobuf::FieldDescriptor& field);

}  // namespace baize::net
