// Takes both ports, with and without TLS, from several threads at once, for the sanitizers.

#include <gtest/gtest.h>
#include <openssl/bio.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "baize/wire/framing.hpp"
#include "net/health_check.hpp"
#include "net/server.hpp"
#include "net/tls_context.hpp"
#include "store/scratch.hpp"
#include "support/faulty_store.hpp"

namespace baize::net {
namespace {

// A blocking client.
class Caller {
 public:
  Caller(const wire::Address& address, bool has_tls)
      : bio_(BIO_new_connect(wire::to_string(address).c_str()), BIO_free_all) {
    if (has_tls) {
      BIO* tls = BIO_new_ssl(make_health_check_context().get(), 1);
      bio_.reset(BIO_push(tls, bio_.release()));
    }
    if (BIO_do_connect(bio_.get()) != 1) throw std::runtime_error("cannot connect");
  }

  void send(std::string_view bytes) {
    for (std::size_t count = 0;
         !bytes.empty() && BIO_write_ex(bio_.get(), bytes.data(), bytes.size(), &count) == 1;) {
      bytes.remove_prefix(count);
    }
  }

  std::string read_to_end() {
    while (read_more()) continue;
    return input_;
  }

  void send(const v1::Request& request) {
    std::string frame;
    wire::append_frame(frame, request);
    send(frame);
  }

  // Empty if the connection has ended.
  v1::ServerMessage read() {
    v1::ServerMessage message;
    do {
      const wire::Frame frame = wire::peek_frame(input_, 2 * kMebibyte);
      if (frame.status != wire::Frame::Status::kComplete) continue;
      EXPECT_TRUE(message.ParseFromString(std::string(frame.message)));
      input_.erase(0, frame.consumed);
      break;
    } while (read_more());
    return message;
  }

  bool greet(const std::string& name = {}) {
    v1::Request request;
    request.mutable_hello()->set_version(wire::kProtocolVersion);
    request.mutable_hello()->set_client(name);
    send(request);
    return read().reply().has_welcome();
  }

  v1::Reply create(const std::string& table) {
    v1::Request request;
    request.set_table(table);
    request.mutable_create_table();
    send(request);
    return read().reply();
  }

 private:
  bool read_more() {
    std::array<char, 4096> buffer{};
    std::size_t count = 0;
    if (BIO_read_ex(bio_.get(), buffer.data(), buffer.size(), &count) != 1) return false;
    input_.append(buffer.data(), count);
    return true;
  }

  std::unique_ptr<BIO, decltype(&BIO_free_all)> bio_;
  std::string input_;
};

class Ports : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    std::signal(SIGPIPE, SIG_IGN);
    spdlog::set_level(spdlog::level::off);
    options_.http = wire::Address{"127.0.0.1", 0};
    options_.threads = 4;
    if (!has_tls()) return;
    options_.tls_certificate = scratch_ / "certificate";
    options_.tls_key = scratch_ / "key";
    const std::string command =
        "openssl req -x509 -nodes -newkey ed25519 -subj /CN=localhost 2>/dev/null -keyout '" +
        options_.tls_key + "' -out '" + options_.tls_certificate + "'";
    ASSERT_EQ(std::system(command.c_str()), 0) << command;
  }

  static bool has_tls() { return GetParam(); }

  std::string fetch(const std::string& request) {
    Caller caller(*server_->http_address(), has_tls());
    caller.send(request + "\r\n\r\n");
    return caller.read_to_end();
  }

  store::Scratch scratch_;
  ServerOptions options_;
  tests::FaultyStore store_;
  std::optional<Server> server_;
};

TEST_P(Ports, ServeManyThreadsWhileTheCertificateIsReloaded) {
  server_.emplace(options_, store_);
  std::vector<std::jthread> threads;
  for (const std::string name : {"a", "b", "c", "d"}) {
    threads.emplace_back([this, name] {
      for (int turn = 0; turn < 10; ++turn) {
        Caller caller(server_->address(), has_tls());
        EXPECT_TRUE(caller.greet());
        EXPECT_FALSE(caller.create(name + std::to_string(turn)).has_refusal());
        EXPECT_TRUE(fetch("GET /metrics HTTP/1.1").starts_with("HTTP/1.1 200"));
        EXPECT_TRUE(fetch("\x01").starts_with("HTTP/1.1 400"));
        server_->reload_tls();
      }
    });
  }
  threads.clear();
  EXPECT_NE(fetch("GET /metrics HTTP/1.1").find("baize_requests_total{kind=\"create_table\"} 40\n"),
            std::string::npos);
}

TEST_P(Ports, KeepAdmittedClientsThroughAFloodAndTellThemOfTheStop) {
  options_.limits.connections = 8;
  server_.emplace(options_, store_);
  Caller player(server_->address(), has_tls());
  ASSERT_TRUE(player.greet());
  std::array<std::deque<Caller>, 2> idle;
  const auto flood = [](std::deque<Caller>& callers, const wire::Address& address) {
    while (callers.size() < 100) callers.emplace_back(address, false).send("\x16");
  };
  {
    const std::jthread other([&] { flood(idle[0], *server_->http_address()); });
    flood(idle[1], server_->address());
  }
  EXPECT_FALSE(player.create("t").has_refusal());
  server_.reset();
  EXPECT_EQ(player.read().goodbye().code(), v1::CODE_SHUTTING_DOWN);
}

TEST_P(Ports, AreNotReadyFromAFailedLoadUntilTheStoreWorksAgain) {
  const auto is_away = std::make_shared<std::atomic<bool>>(true);
  store_.load_fails = [is_away] { return is_away->load(); };
  server_.emplace(options_, store_);
  EXPECT_NO_THROW(check_health(*server_->http_address(), has_tls()));

  Caller player(server_->address(), has_tls());
  ASSERT_TRUE(player.greet());
  EXPECT_EQ(player.create("t").refusal().code(), v1::CODE_UNAVAILABLE);
  EXPECT_THROW(check_health(*server_->http_address(), has_tls()), std::runtime_error);

  *is_away = false;
  for (int tries = 0; !fetch("GET /readyz HTTP/1.1").starts_with("HTTP/1.1 200"); ++tries) {
    ASSERT_LT(tries, 3'000);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

INSTANTIATE_TEST_SUITE_P(, Ports, testing::Bool(),
                         [](const auto& info) { return info.param ? "Tls" : "Plain"; });

}  // namespace
}  // namespace baize::net
