#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <vector>

#include "baize/client/session.hpp"
#include "client/script.hpp"

namespace baize::client {
namespace {

using namespace std::chrono_literals;
using enum Outcome;

TEST(Request, GivesAKeyToEachCommandThatHasNone) {
  Script script;
  script.connect();
  script.bet("a");
  script.send("b", delete_table("t"));
  script.send("query", get_summary("t"));
  script.send("named", parse<v1::Request>("table: 't' key { name: 'mine' } change {}"));
  const auto sent = script.sent();
  ASSERT_EQ(sent.size(), 4U);
  EXPECT_EQ(sent[0].key().name(), sent[1].key().name());
  EXPECT_EQ(sent[0].key().counter(), 1U);
  EXPECT_EQ(sent[1].key().counter(), 2U);
  EXPECT_FALSE(sent[2].has_key());
  EXPECT_EQ(sent[3].key().ShortDebugString(), "name: \"mine\"");

  Script other({}, 2);
  other.connect();
  other.bet("a");
  EXPECT_NE(other.only_sent().key().name(), sent[0].key().name());
}

TEST(Request, NamesTheLowestUnansweredOfItsOwnTable) {
  Script script;
  script.connect();
  script.bet("stuck", "slow");
  script.bet("a");
  script.bet("b");
  EXPECT_EQ(script.sent().at(2).key().lowest_unanswered(), 2U);
  script.answer(3);
  script.bet("c");
  EXPECT_EQ(script.only_sent().key().lowest_unanswered(), 2U);
  script.answer(2);
  script.answer(4);
  script.bet("d");
  EXPECT_EQ(script.only_sent().key().lowest_unanswered(), 5U);
  script.bet("e", "slow");
  EXPECT_EQ(script.only_sent().key().lowest_unanswered(), 1U);
}

TEST(Request, StaysWithinTheServersWindow) {
  Script script({.request_timeout = 1s});
  script.limits.set_requests_in_flight(3);
  script.connect();
  for (const char* label : {"a", "b", "c", "d"}) script.bet(label);
  EXPECT_EQ(ids_of(script.sent()), (Ids{1, 2}));
  script.answer(2);
  EXPECT_EQ(ids_of(script.sent()), Ids{3});

  script.wait(1s);
  EXPECT_EQ(script.outcome("a"), kUnknown);
  EXPECT_EQ(script.outcome("d"), kUnreachable);
  script.bet("e");
  EXPECT_TRUE(script.sent().empty());
  script.answer(1);
  EXPECT_EQ(ids_of(script.sent()), Ids{5});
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

TEST(Request, IsSentAgainInOrderUnderTheSameKey) {
  Script script;
  script.connect();
  script.bet("a", "z");
  script.bet("b");
  script.send("c", get_summary("t"));
  script.bet("d", "z");
  const auto first = script.sent();
  script.answer(2);
  script.cut();
  script.bet("e");
  script.connect();
  const auto second = script.sent();
  ASSERT_EQ(ids_of(second), (Ids{1, 3, 4, 5}));
  EXPECT_EQ(second[0].DebugString(), first[0].DebugString());
  EXPECT_EQ(second[2].DebugString(), first[3].DebugString());
  script.answer(1, "repeated_key: true");
  EXPECT_EQ(script.outcome("a"), kAccepted);
  EXPECT_EQ(script.session.unfinished(), 3U);
}

TEST(Request, RetriesAfterAPauseWithNothingOvertaking) {
  for (const v1::Code code :
       {v1::CODE_OUTCOME_UNKNOWN, v1::CODE_UNAVAILABLE, v1::CODE_TOO_MANY_KEYS}) {
    Script script(patient());
    script.connect();
    script.bet("a");
    script.bet("b");
    script.sent();
    script.refuse(2, code, true);
    script.bet("c");
    script.bet("elsewhere", "u");
    script.wait(1s);
    EXPECT_EQ(ids_of(script.sent()), Ids{4});

    script.refuse(1, code, true);
    EXPECT_EQ(ids_of(script.sent()), Ids{1});
    script.refuse(1, code, true);
    EXPECT_TRUE(script.sent().empty());
    EXPECT_GE(script.skip(), 50ms);
    EXPECT_EQ(ids_of(script.sent()), Ids{1});

    script.cut();
    script.connect();
    EXPECT_EQ(ids_of(script.sent()), (Ids{1, 4}));
    script.answer(1);
    EXPECT_EQ(ids_of(script.sent()), (Ids{2, 3}));
    EXPECT_EQ(script.results.size(), 1U);
  }
}

TEST(Request, SaysAtItsDeadlineWhetherItMayHaveBeenApplied) {
  Script script({.request_timeout = 10ms});
  script.connect();
  script.bet("unanswered", "a");
  script.bet("busy", "b");
  script.bet("failed", "c");
  script.send("query", get_summary("d"));
  script.sent();
  script.refuse(2, v1::CODE_UNAVAILABLE, true);
  script.refuse(3, v1::CODE_OUTCOME_UNKNOWN, true);
  script.cut();
  script.bet("unsent");
  script.wait(9ms);
  EXPECT_TRUE(script.results.empty());
  script.wait(1ms);
  EXPECT_EQ(script.outcome("unanswered"), kUnknown);
  EXPECT_EQ(script.outcome("busy"), kRefused);
  EXPECT_EQ(script.outcome("failed"), kUnknown);
  EXPECT_FALSE(script.results.at("failed").refusal().retryable());
  EXPECT_EQ(script.outcome("query"), kUnreachable);
  EXPECT_EQ(script.outcome("unsent"), kUnreachable);
  EXPECT_EQ(describe(script.results.at("unsent").refusal()),
            "no answer from the server within 10 ms (cut)");
  script.connect();
  EXPECT_TRUE(script.sent().empty());
}

TEST(Request, IsNotSentAgainOnceItsKeyMayBeForgotten) {
  Script script(patient());
  script.limits.set_key_milliseconds(60'000);
  script.connect();
  script.bet("old");
  script.sent();
  script.wait(20s);
  script.cut();
  script.connect();
  EXPECT_EQ(ids_of(script.sent()), Ids{1});
  script.cut();
  script.bet("unsent");
  script.wait(20s);
  script.limits.set_key_milliseconds(900'000);
  script.connect();
  EXPECT_EQ(ids_of(script.sent()), Ids{2});
  EXPECT_EQ(script.outcome("old"), kUnknown);
}

TEST(Request, TrustsOnlySomeRefusalsOfASecondCopy) {
  struct Case {
    v1::Code code;
    Outcome outcome;
  };
  for (const Case& expected :
       {Case{v1::CODE_CHIP_NOT_FOUND, kRefused}, Case{v1::CODE_TABLE_DAMAGED, kUnknown},
        Case{v1::CODE_KEY_FORGOTTEN, kUnknown}, Case{v1::CODE_UNKNOWN_REQUEST, kUnknown}}) {
    Script script;
    script.connect();
    script.bet("twice");
    script.sent();
    script.cut();
    script.bet("once");
    script.connect();
    script.refuse(1, expected.code);
    script.refuse(2, expected.code);
    EXPECT_EQ(script.outcome("twice"), expected.outcome) << expected.code;
    EXPECT_EQ(script.outcome("once"), kRefused);
  }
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
