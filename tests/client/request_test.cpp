#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "baize/client/session.hpp"
#include "client/script.hpp"

namespace baize::client {
namespace {

using namespace std::chrono_literals;
using enum Outcome;

TEST(Request, HasAKeyThatNoOtherClientHas) {
  std::vector<std::string> names;
  for (const std::uint64_t seed : {1, 2}) {
    Script script({}, seed);
    script.connect();
    script.bet("a");
    names.push_back(script.only_sent().key().name());
  }
  EXPECT_NE(names[0], names[1]);
}

TEST(Request, ThatReplacesSettingsOrGrantsIsSentAgainWithItsKey) {
  for (const v1::Request& command :
       {replace_settings("t", {}), grant_allowances("t", 1, {{"ann", 5}})}) {
    Script script;
    script.connect();
    script.send("command", command);
    const std::string key = script.only_sent().key().name();
    EXPECT_NE(key, "");
    script.cut();
    script.connect();
    EXPECT_EQ(script.only_sent().key().name(), key);
  }
}

TEST(Request, InDoubtWithNoTimeIsNotSentAgainAfterTheMachineHasSlept) {
  for (const int slept : {29'000, 30'000}) {
    Script script;
    const auto connect_at = [&script](int time) {
      script.open();
      script.answer(0, "welcome { version: 1 time: " + std::to_string(time) +
                           " limits { request_bytes: 1000 requests_in_flight: 9 "
                           "key_milliseconds: 60000 } }");
    };
    connect_at(1'000'000);
    script.bet("a");
    script.only_sent();
    script.cut();
    // The client's steady clock has hardly moved.
    connect_at(1'000'000 + slept);
    EXPECT_EQ(script.sent().size(), slept < 30'000 ? 1U : 0U);
    EXPECT_EQ(script.results.contains("a"), slept == 30'000);
  }
}

TEST(Request, ForAnAllowanceIsAQueryAndHasNoKey) {
  Script script;
  script.connect();
  script.send("query", get_allowance("t"));
  EXPECT_FALSE(script.only_sent().has_key());
}

TEST(Request, AsksForStakesOnlyWithAChange) {
  EXPECT_TRUE(with_stakes(remove_all("t")).change().report_stakes());
  EXPECT_THROW(with_stakes(seal("t")), std::invalid_argument);
}

TEST(Request, WaitsForTheTransportToTakeItsOutput) {
  Script script;
  script.limits.set_request_bytes(1'000'000);
  script.connect();
  for (const char* label : {"a", "b"}) {
    script.send(label, place("t", {.tag = std::string(500'000, 'x')}));
  }
  EXPECT_EQ(ids_of(script.sent()), Ids{1});
  EXPECT_EQ(ids_of(script.sent()), Ids{2});
}

TEST(Request, SaysAtItsDeadlineWhyAndThatItMustNotBeSentAnew) {
  Script script({.request_timeout = 10ms});
  script.connect();
  script.bet("in doubt");
  script.sent();
  script.cut();
  script.bet("unsent");
  script.wait(10ms);
  EXPECT_FALSE(script.results.at("in doubt").refusal().retryable());
  EXPECT_EQ(describe(script.results.at("unsent").refusal()),
            "no answer from the server within 10 ms (cut)");
}

TEST(Request, IsRefusedLocallyIfTooLargeOrNotTheUsersToSend) {
  Script script;
  script.send("large", place("t", {.tag = std::string(1000, 'x')}));
  script.send("watch", parse<v1::Request>("table: 't' watch {}"));
  script.bet("small");
  EXPECT_TRUE(script.results.empty());
  script.connect();
  EXPECT_EQ(script.only_sent().change().drops(0).tag(), "small");
  EXPECT_EQ(script.outcome("large"), kRefused);
  EXPECT_EQ(script.results.at("large").refusal().field(), "change");
  EXPECT_EQ(script.results.at("large").refusal().limit(), 1000);
  EXPECT_EQ(script.outcome("watch"), kRefused);
}

using google::protobuf::FieldDescriptor;
using Path = std::vector<const FieldDescriptor*>;

std::vector<Path> text_fields(const google::protobuf::Descriptor& type) {
  std::vector<Path> paths;
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* field = type.field(index);
    if (field->type() == FieldDescriptor::TYPE_STRING) paths.push_back({field});
    if (field->message_type() == nullptr) continue;
    for (Path& path : text_fields(*field->message_type())) {
      path.insert(path.begin(), field);
      paths.push_back(path);
    }
  }
  return paths;
}

// Puts Latin-1 in the field, and returns its name.
std::string spoil(v1::Request& request, const Path& path) {
  google::protobuf::Message* message = &request;
  std::string name;
  for (const FieldDescriptor* field : path) {
    name += (name.empty() ? "" : ".") + field->name() + (field->is_repeated() ? "[0]" : "");
    const auto& access = *message->GetReflection();
    if (field != path.back()) {
      message = field->is_repeated() ? access.AddMessage(message, field)
                                     : access.MutableMessage(message, field);
    } else if (field->is_repeated()) {
      access.AddString(message, field, "caf\xE9");
    } else {
      access.SetString(message, field, "caf\xE9");
    }
  }
  return name;
}

TEST(Request, IsRefusedLocallyForAnyTextInTheSchemaThatIsNotUtf8) {
  const std::vector<Path> paths = text_fields(*v1::Request::descriptor());
  ASSERT_GE(paths.size(), 13U);
  Script script;
  script.connect();
  for (const Path& path : paths) {
    v1::Request request;
    const std::string field = spoil(request, path);
    if (request.has_hello() || request.has_renew()) continue;
    script.send(field, request);
    EXPECT_TRUE(script.sent().empty()) << field;
    EXPECT_EQ(script.outcome(field), kRefused);
    EXPECT_EQ(script.results.at(field).refusal().field(), field);
  }
}

TEST(Request, DescribesARefusalOnOneSafeLine) {
  EXPECT_EQ(describe(parse<v1::Refusal>("message: 'a\\nb' field: 'note'")), "note: a\\nb");
  EXPECT_EQ(describe(parse<v1::Refusal>("message: 'note is long' field: 'note'")), "note is long");
}

}  // namespace
}  // namespace baize::client
