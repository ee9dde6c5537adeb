#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <set>
#include <string>

#include "baize/v1/baize.pb.h"
#include "baize/wire/text.hpp"
#include "codec/refusal.hpp"
#include "net/http_status.hpp"
#include "net/json_reader.hpp"
#include "net/json_writer.hpp"

namespace baize::net {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using testing::HasSubstr;
using testing::StartsWith;

std::string read_request(const std::string& json) {
  v1::Request request;
  read_json(json, request);
  return request.ShortDebugString();
}

v1::Refusal refusal_of(const std::string& json) {
  try {
    ADD_FAILURE() << json << " is read as " << read_request(json);
  } catch (const table::Refused& refused) {
    return codec::to_message(refused.refusal());
  }
  return {};
}

std::string json_from_protobuf(const Message& message, bool is_like_ours) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = options.always_print_primitive_fields = is_like_ours;
  std::string json;
  EXPECT_TRUE(google::protobuf::util::MessageToJsonString(message, &json, options).ok());
  return json;
}

// Gives every field an awkward value, and every list two. Of each oneof it sets the member that
// `choice` picks.
void fill(Message& message, int choice) {
  const google::protobuf::Reflection& to = *message.GetReflection();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const FieldDescriptor* field = message.GetDescriptor()->field(index);
    const auto* oneof = field->containing_oneof();
    if (oneof != nullptr && oneof->field(choice % oneof->field_count()) != field) continue;
    const auto put = [&](auto value, auto set, auto add) {
      (to.*(field->is_repeated() ? add : set))(&message, field, value);
      if (field->is_repeated()) (to.*add)(&message, field, value);
    };
    using To = google::protobuf::Reflection;
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        put(INT32_MIN, &To::SetInt32, &To::AddInt32);
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        put(INT64_MIN, &To::SetInt64, &To::AddInt64);
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
        put(UINT32_MAX, &To::SetUInt32, &To::AddUInt32);
        break;
      case FieldDescriptor::CPPTYPE_UINT64:
        put(UINT64_MAX, &To::SetUInt64, &To::AddUInt64);
        break;
      case FieldDescriptor::CPPTYPE_DOUBLE:
        put((choice - 9) / 70'000.0, &To::SetDouble, &To::AddDouble);
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        put(true, &To::SetBool, &To::AddBool);
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        put(1, &To::SetEnumValue, &To::AddEnumValue);
        break;
      case FieldDescriptor::CPPTYPE_STRING:
        put(field->type() == FieldDescriptor::TYPE_BYTES ? std::string(choice, '\xFB')
                                                         : std::string("\"\\\n\0zoë😀", 12),
            &To::SetString, &To::AddString);
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE:
        if (field->is_repeated()) to.AddMessage(&message, field);
        fill(field->is_repeated() ? *to.AddMessage(&message, field)
                                  : *to.MutableMessage(&message, field),
             choice);
        break;
      case FieldDescriptor::CPPTYPE_FLOAT:
        FAIL() << "the JSON of " << field->full_name() << " is not supported";
    }
  }
}

TEST(Json, ReadsEveryRequestAsProtobufWritesItInEitherSpelling) {
  for (int choice = 0; choice < v1::Request::descriptor()->field_count(); ++choice) {
    v1::Request request;
    fill(request, choice);
    EXPECT_EQ(read_request(json_from_protobuf(request, true)), request.ShortDebugString());
    EXPECT_EQ(read_request(json_from_protobuf(request, false)), request.ShortDebugString());
  }
}

TEST(Json, WritesEveryReplyAsProtobufDoes) {
  for (int choice = 0; choice < v1::Reply::descriptor()->field_count(); ++choice) {
    v1::Reply reply;
    fill(reply, choice);
    EXPECT_EQ(nlohmann::json::parse(write_json(reply)),
              nlohmann::json::parse(json_from_protobuf(reply, true)));
  }
}

TEST(Json, WritesZerosButNotWhatIsAbsent) {
  v1::Round round;
  EXPECT_EQ(write_json(round), R"({"number":"0","sealed":false,"deadline":"0","voided":false})");
  round.set_result("");
  EXPECT_THAT(write_json(round), HasSubstr(R"("result":"")"));
}

TEST(Json, TakesNumbersAndStringsAlike) {
  for (const std::string value : {"50", R"("50")", "50.0", "5e1"}) {
    EXPECT_EQ(
        read_request(R"({"change":{"drops":[{"radius":)" + value + R"(,"value":)" + value + "}]}}"),
        "change { drops { radius: 50 value: 50 } }");
  }
  EXPECT_EQ(read_request(R"({"list_chips":{"states":[1,"STATE_COVERED"]}})"),
            "list_chips { states: STATE_EXPOSED states: STATE_COVERED }");
  EXPECT_EQ(read_request(R"({"note":"-_8"})"), read_request(R"({"note":"+/8="})"));
  EXPECT_EQ(read_request(R"({"get_totals":{"owner":""}})"), R"(get_totals { owner: "" })");
}

TEST(Json, RefusesAFieldByItsPath) {
  struct Case {
    const char* json;
    const char* field;
    const char* problem;
  };
  for (const auto& [json, field, problem] : std::initializer_list<Case>{
           {R"({"change":{"drops":[{},{"vale":1}]}})", "change.drops[1].vale", "this server knows"},
           {R"({"Table":"t"})", "Table", "this server knows no such field of a baize.v1.Request"},
           {R"({"table":"a","table":"a"})", "table", "is given twice"},
           {R"({"id":0,"\u0069d":1})", "id", "is given twice"},
           {R"({"key":{"first_sent":1,"firstSent":2}})", "key.first_sent", "is given twice"},
           {R"({"change":{"drops":[],"drops":[]}})", "change.drops", "is given twice"},
           {R"({"seal":{},"ping":{}})", "ping", "cannot be given together with seal"},
           {R"({"change":{"drops":[{"zone":"","at":{}}]}})", "change.drops[0].at", "cannot be"},
           {R"({"get_totals":{"owner":null}})", "get_totals.owner", "must not be null"},
           {R"({"change":{"drops":null}})", "change.drops", "must not be null"},
           {R"({"change":{"drops":[{},null]}})", "change.drops[1]", "must not be null"},
           {R"({"change":{"drops":{}}})", "change.drops", "must be a list"},
           {R"({"change":{"drops":[[{}]]}})", "change.drops[0]", "must be an object"},
           {R"({"seal":[]})", "seal", "must be an object"},
           {R"({"seal":true})", "seal", "must be an object"},
           {R"({"table":{}})", "table", "must be a string"},
           {R"({"table":7})", "table", "must be a string"},
           {R"({"list_chips":{"states":["exposed"]}})", "list_chips.states[0]", "must be one of"},
           {R"({"list_chips":{"states":[1,9]}})", "list_chips.states[1]", "must be one of"},
           {R"({"open_round":{"clear":"true"}})", "open_round.clear", "must be true or false"},
           {R"({"open_round":{"milliseconds":4294967296}})", "open_round.milliseconds", "must be"},
           {R"({"id":-1})", "id", "must be a whole number"},
           {R"({"id":1.5})", "id", "must be a whole number"},
           {R"({"id":9007199254740993.0})", "id", "must be a whole number"},
           {R"({"id":18446744073709551616})", "id", "must be a whole number"},
           {R"({"id":"1 "})", "id", "must be a whole number"},
           {R"({"id":""})", "id", "must be a whole number"},
           {R"({"note":"red 7"})", "note", "must be a string of base64"},
           {R"({"note":"a=bc"})", "note", "must be a string of base64"},
           {R"({"note":"ab!c"})", "note", "must be a string of base64"}}) {
    const v1::Refusal refusal = refusal_of(json);
    EXPECT_EQ(refusal.field(), field) << json;
    EXPECT_THAT(refusal.message(), StartsWith(std::string(field) + ": " + problem)) << json;
  }
}

TEST(Json, RefusesWhatIsNotOneObjectOfStrictJson) {
  for (const std::string& json : std::initializer_list<std::string>{
           "", "{", "[]", "null", "7", "{}{}", std::string("{}\0x", 4), R"({table:"t"})",
           "{'id':1}", R"({"id":1,})", R"({"id":01})", R"({"id":1e999})", "{/**/}",
           "{\"table\":\"\xFF\"}", R"({"table":"\ud800"})"}) {
    const v1::Refusal refusal = refusal_of(json);
    EXPECT_EQ(refusal.code(), v1::CODE_MALFORMED_FRAME) << json;
    EXPECT_TRUE(wire::is_utf8(refusal.message())) << json;
  }
}

TEST(Json, RefusesHugeInputBrieflyAndAtItsFirstFault) {
  constexpr std::size_t kHuge = 2'000'000;
  std::string long_name = "{\"a";
  while (long_name.size() < kHuge) long_name += "é";
  for (const std::string& json :
       {std::string(kHuge, '['), R"({"change":{"drops":)" + std::string(kHuge, '['),
        R"({"id":)" + std::string(kHuge, '9'), R"({"table":")" + std::string(kHuge, 'x'),
        long_name + "\":1}"}) {
    const v1::Refusal refusal = refusal_of(json);
    EXPECT_LT(refusal.message().size(), 300U);
    EXPECT_TRUE(wire::is_utf8(refusal.message()));
  }
}

// A back end may go by the status alone when it decides whether to try again.
TEST(HttpStatus, SaysWhetherARefusalIsRetryable) {
  for (int index = 1; index < v1::Code_descriptor()->value_count(); ++index) {
    const auto code = static_cast<v1::Code>(v1::Code_descriptor()->value(index)->number());
    const bool may_pass =
        codec::make_refusal(code, "").retryable() || code == v1::CODE_TABLE_DAMAGED;
    EXPECT_EQ(std::set({421U, 429U, 503U}).contains(status_of(code)), may_pass)
        << v1::Code_Name(code);
  }
}

}  // namespace
}  // namespace baize::net
