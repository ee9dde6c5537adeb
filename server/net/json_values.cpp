#include "net/json_values.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "table/limits.hpp"

namespace baize::net {
namespace {

using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

template <typename Integer, typename Wide>
std::optional<Integer> narrow(Wide number) {
  return std::in_range<Integer>(number) ? std::optional(static_cast<Integer>(number))
                                        : std::nullopt;
}

template <typename Integer>
std::optional<Integer> to_integer(const JsonValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return parse_number<Integer>(*text);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return narrow<Integer>(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return narrow<Integer>(*number);
  // Some languages write 50 as 50.0. Above kMaxValue, a double may have been rounded.
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr || *number != std::trunc(*number) ||
      std::abs(*number) > static_cast<double>(kMaxValue)) {
    return std::nullopt;
  }
  return narrow<Integer>(static_cast<std::int64_t>(*number));
}

std::optional<double> to_double(const JsonValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return parse_number<double>(*text);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return static_cast<double>(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*number);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

std::optional<bool> to_boolean(const JsonValue& value) {
  const auto* flag = std::get_if<bool>(&value);
  return flag != nullptr ? std::optional(*flag) : std::nullopt;
}

std::optional<std::int32_t> to_enum(const JsonValue& value, const EnumDescriptor& type) {
  const google::protobuf::EnumValueDescriptor* known = nullptr;
  if (const auto* name = std::get_if<std::string_view>(&value)) {
    known = type.FindValueByName(std::string(*name));
  } else if (const auto number = to_integer<std::int32_t>(value)) {
    known = type.FindValueByNumber(*number);
  }
  return known != nullptr ? std::optional(known->number()) : std::nullopt;
}

// Protobuf's JSON allows both alphabets of base64, with or without padding. OpenSSL takes only the
// standard one, and decodes padding as zero bits.
std::optional<std::string> decode_base64(std::string text) {
  text.erase(text.find_last_not_of('=') + 1);
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  if (text.size() % 4 == 1 || text.find_first_of("= \t\r\n") != std::string::npos)
    return std::nullopt;
  const std::size_t size = text.size() * 3 / 4;
  text.append((4 - text.size() % 4) % 4, '=');
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()),
                      static_cast<int>(text.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::optional<std::string> to_text(const JsonValue& value, const FieldDescriptor& field) {
  const auto* text = std::get_if<std::string_view>(&value);
  if (text == nullptr) return std::nullopt;
  if (field.type() == FieldDescriptor::TYPE_BYTES) return decode_base64(std::string(*text));
  return std::string(*text);
}

template <typename Integer>
std::string describe_integer() {
  return "a whole number from " + std::to_string(std::numeric_limits<Integer>::min()) + " to " +
         std::to_string(std::numeric_limits<Integer>::max());
}

std::string describe_enum(const EnumDescriptor& type) {
  std::string text = "one of ";
  for (int index = 0; index < type.value_count(); ++index)
    text.append(index == 0 ? "" : ", ").append(type.value(index)->name());
  return text;
}

}  // namespace

bool store_json_value(const JsonValue& value, const FieldDescriptor& field, Message& message) {
  using google::protobuf::Reflection;
  const auto store = [&field, &message](auto converted, auto set, auto add) {
    if (!converted) return false;
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field,
                                                                  std::move(*converted));
    return true;
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return store(to_integer<std::int32_t>(value), &Reflection::SetInt32, &Reflection::AddInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return store(to_integer<std::int64_t>(value), &Reflection::SetInt64, &Reflection::AddInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(to_integer<std::uint32_t>(value), &Reflection::SetUInt32,
                   &Reflection::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(to_integer<std::uint64_t>(value), &Reflection::SetUInt64,
                   &Reflection::AddUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(to_double(value), &Reflection::SetDouble, &Reflection::AddDouble);
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(to_boolean(value), &Reflection::SetBool, &Reflection::AddBool);
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(to_enum(value, *field.enum_type()), &Reflection::SetEnumValue,
                   &Reflection::AddEnumValue);
    case FieldDescriptor::CPPTYPE_STRING:
      return store(to_text(value, field), &Reflection::SetString, &Reflection::AddString);
    case FieldDescriptor::CPPTYPE_FLOAT:
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return false;
}

std::string describe_json_value(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return describe_integer<std::int32_t>();
    case FieldDescriptor::CPPTYPE_INT64:
      return describe_integer<std::int64_t>();
    case FieldDescriptor::CPPTYPE_UINT32:
      return describe_integer<std::uint32_t>();
    case FieldDescriptor::CPPTYPE_UINT64:
      return describe_integer<std::uint64_t>();
    case FieldDescriptor::CPPTYPE_DOUBLE:
    case FieldDescriptor::CPPTYPE_FLOAT:
      return "a number";
    case FieldDescriptor::CPPTYPE_BOOL:
      return "true or false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return describe_enum(*field.enum_type());
    case FieldDescriptor::CPPTYPE_STRING:
      return field.type() == FieldDescriptor::TYPE_BYTES ? "a string of base64" : "a string";
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return "an object";
}

}  // namespace baize::net
