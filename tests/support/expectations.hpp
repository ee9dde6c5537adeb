#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>

#include "support/model.hpp"
#include "support/test_server.hpp"

namespace baize::tests {

// Whether the message is exactly this, in protobuf's text format.
inline ::testing::AssertionResult is(const google::protobuf::Message& message,
                                     const std::string& text) {
  const std::unique_ptr<google::protobuf::Message> expected(message.New());
  parse_text(text, *expected);
  if (same(message, *expected)) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "\n  actual: " << message.ShortDebugString()
                                       << "\nexpected: " << expected->ShortDebugString();
}

inline ::testing::AssertionResult accepted(const v1::Reply& reply) {
  return ::testing::AssertionResult(!reply.has_refusal()) << reply.ShortDebugString();
}

inline ::testing::AssertionResult refused(const v1::Refusal& refusal, v1::Code code,
                                          const std::string& field = {},
                                          std::optional<double> limit = {}) {
  const auto its_limit = refusal.has_limit() ? std::optional(refusal.limit()) : std::nullopt;
  return ::testing::AssertionResult(refusal.code() == code && refusal.field() == field &&
                                    its_limit == limit && !refusal.message().empty())
         << "the refusal is {" << refusal.ShortDebugString() << "}";
}

inline ::testing::AssertionResult refused(const v1::Reply& reply, v1::Code code,
                                          const std::string& field = {},
                                          std::optional<double> limit = {}) {
  return refused(reply.refusal(), code, field, limit);
}

// One word for each message, such as "reply snapshot:1 caught_up:1 update:2". A refusal is its
// code, and a part of a snapshot that is not the last is "part".
inline std::string outline(const Messages& messages) {
  std::string text;
  for (const v1::ServerMessage& message : messages) {
    if (!text.empty()) text += ' ';
    if (message.has_reply()) {
      const v1::Reply& reply = message.reply();
      text += reply.has_refusal() ? v1::Code_Name(reply.refusal().code()) : "reply";
    }
    if (message.has_snapshot()) {
      const v1::SnapshotPart& part = message.snapshot();
      text += part.last() ? "snapshot:" + std::to_string(part.sequence()) : "part";
    }
    if (message.has_update()) text += "update:" + std::to_string(message.update().sequence());
    if (message.has_pack()) {
      const std::uint64_t first = message.pack().sequence();
      text += "pack:" + std::to_string(first) + "-" +
              std::to_string(first + message.pack().times().size() - 1);
    }
    if (message.has_caught_up())
      text += "caught_up:" + std::to_string(message.caught_up().sequence());
    if (message.has_watch_ended())
      text += "ended:" + v1::Code_Name(message.watch_ended().reason().code());
    if (message.has_goodbye()) text += "goodbye:" + v1::Code_Name(message.goodbye().code());
    if (message.has_ping()) text += "ping";
  }
  return text;
}

inline std::string change(const std::string& text) { return " change { " + text + " } "; }

// The text of one drop in a change.
inline std::string chip(double x, double y, double radius, const std::string& more = {}) {
  return " drops { at { x: " + std::to_string(x) + " y: " + std::to_string(y) +
         " } radius: " + std::to_string(radius) + " " + more + " } ";
}

// The text of drops that do not touch each other.
inline std::string row_of_chips(int count, const std::string& more = {}) {
  std::string text;
  for (int index = 0; index < count; ++index) text += chip(3 * index, 0, 1, more);
  return text;
}

template <typename Edit>
Limits limits_with(const Edit& edit) {
  Limits limits;
  edit(limits);
  return limits;
}

// A server with the empty table "t" at sequence 1, and a dealer.
struct Room {
  explicit Room(const Limits& limits = {}) : server(limits), dealer(std::in_place, server) {
    epoch = call("create_table {}").epoch();
  }

  // The text is that of a request without its table.
  v1::Reply call(const std::string& text) { return dealer->call("table: 't' " + text); }
  v1::Reply change(const std::string& text) { return call(tests::change(text)); }
  v1::SnapshotPart look() { return dealer->look("t"); }

  void restart(const Limits& limits) {
    server.restart(limits);
    dealer.emplace(server);
  }
  void restart() { restart(server.limits()); }

  TestServer server;
  std::optional<TestClient> dealer;
  std::uint64_t epoch = 0;
};

}  // namespace baize::tests
