#include "net/server.hpp"

#include <spdlog/spdlog.h>

#include <chrono>

#include "net/connection.hpp"
#include "net/listener.hpp"
#include "net/roster.hpp"
#include "service/service.hpp"

namespace baize::net {

class Server::Parts {
 public:
  Parts(const ServerOptions& options, store::Store& store)
      : service_(runtime_, store, options.limits, {options.secret}),
        listener_(runtime_.network(), options.listen, "--listen", options.secret.empty()) {
    listener_.start([this](Socket socket) {
      start_connection(make_tcp_stream(std::move(socket)), service_, roster_);
    });
    runtime_.start(options.threads);
  }

  ~Parts() {
    // Well within the ten seconds that Docker allows.
    constexpr auto kPatience = std::chrono::seconds(5);
    listener_.stop();
    if (const std::size_t left = roster_.dismiss_all(kPatience); left != 0) {
      spdlog::warn("{} client(s) did not take their last replies in time", left);
    }
    runtime_.stop();
  }

  const wire::Address& address() const { return listener_.address(); }

 private:
  AsioRuntime runtime_;
  Roster roster_;
  service::Service service_;
  Listener listener_;
};

Server::Server(const ServerOptions& options, store::Store& store)
    : parts_(std::make_unique<Parts>(options, store)) {}

Server::~Server() = default;

wire::Address Server::address() const { return parts_->address(); }

}  // namespace baize::net
