#include "net/json_writer.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <nlohmann/json.hpp>

#include <iterator>
#include <optional>

#include "base/assert.hpp"

namespace baize::net {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

std::string encode_base64(const std::string& bytes) {
  // OpenSSL ends the text with a NUL.
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

void append_text(std::string& out, const std::string& text, const FieldDescriptor& field) {
  if (text.empty()) {
    out += "\"\"";
  } else if (field.type() == FieldDescriptor::TYPE_BYTES) {
    out += '"' + encode_base64(text) + '"';
  } else {
    out += nlohmann::json(text).dump();
  }
}

void append_enum(std::string& out, int number, const FieldDescriptor& field) {
  if (const auto* known = field.enum_type()->FindValueByNumber(number)) {
    out.append("\"").append(known->name()).append("\"");
  } else {
    out += std::to_string(number);
  }
}

void append_object(std::string& out, const Message& message);

// Appends the field's value or, given an index, that item of its list.
void append_value(std::string& out, const Message& message, const FieldDescriptor& field,
                  std::optional<int> index) {
  const Reflection& from = *message.GetReflection();
  const auto read = [&](auto get, auto get_item) {
    return index ? (from.*get_item)(message, &field, *index) : (from.*get)(message, &field);
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      out += std::to_string(read(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
      break;
    case FieldDescriptor::CPPTYPE_UINT32:
      out += std::to_string(read(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
      break;
    case FieldDescriptor::CPPTYPE_INT64:
      out += '"' + std::to_string(read(&Reflection::GetInt64, &Reflection::GetRepeatedInt64)) + '"';
      break;
    case FieldDescriptor::CPPTYPE_UINT64:
      out +=
          '"' + std::to_string(read(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64)) + '"';
      break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      // This gives the fewest digits that read back as the same number.
      fmt::format_to(std::back_inserter(out), "{}",
                     read(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
      break;
    case FieldDescriptor::CPPTYPE_BOOL:
      out += read(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
      break;
    case FieldDescriptor::CPPTYPE_ENUM:
      append_enum(out, read(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue), field);
      break;
    case FieldDescriptor::CPPTYPE_STRING:
      append_text(out, read(&Reflection::GetString, &Reflection::GetRepeatedString), field);
      break;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      append_object(out, index ? from.GetRepeatedMessage(message, &field, *index)
                               : from.GetMessage(message, &field));
      break;
    case FieldDescriptor::CPPTYPE_FLOAT:
      BAIZE_ASSERT(field.cpp_type() != FieldDescriptor::CPPTYPE_FLOAT);
  }
}

void append_list(std::string& out, const Message& message, const FieldDescriptor& field) {
  out += '[';
  for (int index = 0; index < message.GetReflection()->FieldSize(message, &field); ++index) {
    if (index != 0) out += ',';
    append_value(out, message, field, index);
  }
  out += ']';
}

void append_object(std::string& out, const Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const Reflection& reflection = *message.GetReflection();
  out += '{';
  const char* separator = "";
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor& field = *type.field(index);
    if (field.has_presence() && !reflection.HasField(message, &field)) continue;
    out.append(separator).append("\"").append(field.name()).append("\":");
    separator = ",";
    if (field.is_repeated()) {
      append_list(out, message, field);
    } else {
      append_value(out, message, field, std::nullopt);
    }
  }
  out += '}';
}

}  // namespace

std::string write_json(const Message& message) {
  std::string out;
  append_object(out, message);
  return out;
}

}  // namespace baize::net
