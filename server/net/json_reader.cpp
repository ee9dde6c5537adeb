#include "net/json_reader.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "baize/wire/text.hpp"
#include "codec/refusal.hpp"
#include "net/json_values.hpp"

namespace baize::net {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// A refusal quotes no more than this of a name, or of the JSON library's explanation.
constexpr std::size_t kMaxQuotedBytes = 160;

// A field goes by its name in the schema, such as first_sent, or in camel case, as firstSent.
const FieldDescriptor* find_field(const Descriptor& type, const std::string& name) {
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* field = type.field(index);
    if (field->name() == name || field->json_name() == name) return field;
  }
  return nullptr;
}

// Takes the events of nlohmann's parser, and sets the message's fields as they come.
class MessageBuilder : public nlohmann::json::json_sax_t {
 public:
  explicit MessageBuilder(Message& root) : root_(root) {}

  bool start_object(std::size_t /*size*/) override {
    if (open_.empty()) {
      open_.push_back({&root_});
      return true;
    }
    const Object& object = start_value();
    const FieldDescriptor* field = object.field;
    if (field->message_type() == nullptr) refuse_value();
    const google::protobuf::Reflection& reflection = *object.message->GetReflection();
    open_.push_back({field->is_repeated() ? reflection.AddMessage(object.message, field)
                                          : reflection.MutableMessage(object.message, field)});
    return true;
  }

  bool key(std::string& name) override {
    Object& object = open_.back();
    const Descriptor& type = *object.message->GetDescriptor();
    object.field = find_field(type, name);
    if (object.field == nullptr) {
      refuse(v1::CODE_UNKNOWN_REQUEST,
             "this server knows no such field of a " + std::string(type.full_name()),
             wire::printable(name.substr(0, kMaxQuotedBytes)));
    }
    const auto* oneof = object.field->containing_oneof();
    for (const FieldDescriptor* earlier : object.given) {
      if (earlier == object.field) refuse(v1::CODE_INVALID_ARGUMENT, "is given twice");
      if (oneof != nullptr && earlier->containing_oneof() == oneof) {
        refuse(v1::CODE_INVALID_ARGUMENT,
               "cannot be given together with " + std::string(earlier->name()));
      }
    }
    object.given.push_back(object.field);
    return true;
  }

  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    require_object();
    Object& object = open_.back();
    if (!object.field->is_repeated() || object.items) {
      start_value();
      refuse_value();
    }
    object.items = 0;
    return true;
  }

  bool end_array() override {
    open_.back().items.reset();
    return true;
  }

  bool null() override {
    require_object();
    if (auto& items = open_.back().items) ++*items;
    refuse(v1::CODE_INVALID_ARGUMENT, "must not be null; leave it out instead");
  }

  bool boolean(bool value) override { return take(value); }
  bool number_integer(std::int64_t value) override { return take(value); }
  bool number_unsigned(std::uint64_t value) override { return take(value); }
  bool number_float(double value, const std::string& /*text*/) override { return take(value); }
  bool string(std::string& value) override { return take(std::string_view(value)); }
  // Only the library's binary formats have such values.
  bool binary(nlohmann::json::binary_t& /*value*/) override { return false; }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message starts with an id in brackets, and may end with any bytes of the input.
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    reason = reason.substr(reason.find(']') + 2, kMaxQuotedBytes);
    codec::refuse(v1::CODE_MALFORMED_FRAME, "the body is not JSON: " + std::string(reason));
  }

 private:
  // A JSON object that has started and has not ended yet.
  struct Object {
    Message* message = nullptr;
    // The field whose value is being read.
    const FieldDescriptor* field = nullptr;
    // Inside that field's list, this counts the items that have started.
    std::optional<std::size_t> items{};
    std::vector<const FieldDescriptor*> given{};
  };

  void require_object() const {
    if (open_.empty()) codec::refuse(v1::CODE_MALFORMED_FRAME, "the body must be a JSON object");
  }

  // Checks that a single value may stand here, and gives the object that it belongs to.
  const Object& start_value() {
    require_object();
    Object& object = open_.back();
    if (object.items) {
      ++*object.items;
    } else if (object.field->is_repeated()) {
      refuse(v1::CODE_INVALID_ARGUMENT, "must be a list");
    }
    return object;
  }

  bool take(const JsonValue& value) {
    const Object& object = start_value();
    if (!store_json_value(value, *object.field, *object.message)) refuse_value();
    return true;
  }

  [[noreturn]] void refuse_value() const {
    refuse(v1::CODE_INVALID_ARGUMENT, "must be " + describe_json_value(*open_.back().field));
  }

  // Refuses the value that is being read. `unknown_name` stands in for a field that the schema
  // lacks.
  [[noreturn]] void refuse(v1::Code code, const std::string& problem,
                           const std::string& unknown_name = {}) const {
    std::string path;
    for (const Object& object : open_) {
      if (!path.empty()) path += '.';
      path += object.field != nullptr ? std::string(object.field->name()) : unknown_name;
      if (object.items) path += "[" + std::to_string(*object.items - 1) + "]";
    }
    codec::refuse(code, problem, table::Field(path.c_str()));
  }

  Message& root_;
  // The outermost object comes first.
  std::vector<Object> open_;
};

}  // namespace

void read_json(std::string_view text, Message& message) {
  // The library would take a NUL for the end of the text, and ignore what follows.
  if (text.find('\0') != std::string_view::npos)
    codec::refuse(v1::CODE_MALFORMED_FRAME, "the body is not JSON: it has a NUL byte");
  MessageBuilder builder(message);
  nlohmann::json::sax_parse(text, &builder);
}

}  // namespace baize::net
