#pragma once

#include <string>

#include "access/forge.hpp"
#include "support/expectations.hpp"

namespace baize::tests {

// `tables` is JSON, and `seconds` count from the start of the simulated clock.
inline std::string token_for(const std::string& role, const std::string& subject,
                             const std::string& tables = R"(["*"])", std::uint64_t seconds = 3600) {
  return forge(R"({"role":")" + role + R"(","sub":")" + subject + R"(","tables":)" + tables +
               R"(,"exp":)" + std::to_string(SimulatedRuntime::kStart / 1000 + seconds) + "}");
}

inline v1::Request hello(const std::string& token, const std::string& client = {}) {
  v1::Request request;
  request.mutable_hello()->set_version(1);
  request.mutable_hello()->set_token(token);
  request.mutable_hello()->set_client(client);
  return request;
}

// A connection whose hello was accepted.
class Guest : public TestClient {
 public:
  Guest(TestServer& server, const std::string& token, const std::string& client = {})
      : TestClient(server, Start::kSilent), terms(call(hello(token, client)).welcome()) {}

  v1::Reply change(const std::string& text) { return call("table: 't' change { " + text + " }"); }
  v1::Reply renew(const std::string& token) { return call("renew { token: '" + token + "' }"); }

  const v1::Welcome terms;
};

// The goodbye that a hello gets, which is empty if it gets anything else.
inline v1::Refusal turn_away(TestServer& server, const v1::Request& request) {
  TestClient client(server, TestClient::Start::kSilent);
  client.send(request);
  const Messages messages = client.take();
  return messages.size() == 1 ? messages[0].goodbye() : v1::Refusal();
}

// A server with a secret, a dealer, and the table "t" with the zone "a".
struct Casino {
  explicit Casino(const Limits& limits = {}, const std::string& settings = {})
      : server(limits, 1, Access::kTokens), dealer(server, token_for("dealer", "house")) {
    EXPECT_TRUE(accepted(dealer.call(
        "table: 't' create_table { zones { name: 'a' shape { circle { radius: 50 } } } settings {" +
        settings + "} }")));
  }

  std::uint64_t sequence() { return dealer.look("t").sequence(); }

  TestServer server;
  Guest dealer;
};

}  // namespace baize::tests
