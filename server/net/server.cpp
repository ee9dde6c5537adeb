#include "net/server.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/post.hpp>

#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "base/assert.hpp"
#include "net/advertise.hpp"
#include "net/connection.hpp"
#include "net/connection_registry.hpp"
#include "net/descriptors.hpp"
#include "net/disconnect_log.hpp"
#include "net/http.hpp"
#include "net/listener.hpp"
#include "net/metrics.hpp"
#include "net/routes.hpp"
#include "net/tls_context.hpp"
#include "service/sessions/service.hpp"

namespace baize::net {

namespace {

// Open files may allow fewer connections than were asked for.
Limits with_connection_limit(Limits limits, const ConnectionRegistry& registry) {
  limits.connections = registry.capacity();
  return limits;
}

}  // namespace

class Server::Impl {
 public:
  Impl(const ServerOptions& options, store::Store& store)
      : tls_(options.tls_certificate.empty()
                 ? nullptr
                 : std::make_unique<TlsCredentials>(options.tls_certificate, options.tls_key)),
        listener_(runtime_.network(), options.listen, "--listen", options.secrets.empty()),
        http_listener_(listen_if_given(options.http, "--http", options.secrets.empty())),
        metrics_listener_(listen_if_given(options.metrics, "--metrics", false)),
        registry_(make_room_for_connections(options.limits.connections)),
        disconnect_log_(runtime_),
        service_(runtime_, join(store, options), with_connection_limit(options.limits, registry_),
                 {options.secrets, metrics_}),
        store_probe_(service_.tables_context(), [this] { return metrics_->store_failures(); }),
        routes_(service_, store_probe_, registry_, *metrics_, options.inspector),
        http_port_{
            .service = service_,
            .routes = routes_,
            .header_bytes = options.http_header_bytes,
            .origins = OriginPolicy(!options.secrets.empty(), options.allowed_origins),
            .serves_metrics = !options.metrics,
            .refuses_proxies = options.secrets.empty() && !options.allows_proxy_without_secret,
            .uses_tls = tls_ != nullptr},
        metrics_port_{.service = service_,
                      .routes = routes_,
                      .header_bytes = options.http_header_bytes,
                      .origins = std::nullopt,
                      .serves_metrics = true} {
    // A handshake takes as long as hundreds of bets, and anyone can ask for one. So handshakes may
    // use only half of the threads.
    while (handshake_strands_.size() < (options.threads + 1) / 2)
      handshake_strands_.push_back(asio::make_strand(runtime_.network()));
    serve(listener_,
          [this](ClientSocket client) { start_connection(std::move(client), service_); });
    if (http_listener_)
      serve(*http_listener_,
            [this](ClientSocket client) { start_http(std::move(client), http_port_); });
    if (metrics_listener_) {
      serve(*metrics_listener_,
            [this](ClientSocket client) { start_http(std::move(client), metrics_port_); });
    }
    runtime_.start(options.threads);
  }

  // The HTTP port stays open to the end, to say that the server is stopping.
  ~Impl() {
    // This is well within the ten seconds that Docker allows.
    constexpr auto kTimeout = std::chrono::seconds(5);
    // Commits under way get this long before the node gives its tables up. It is short, so that a
    // client that is slow to read does not keep them from other nodes.
    constexpr auto kHandoverDelay = std::chrono::milliseconds(250);
    listener_.stop();
    if (store::Cluster* cluster = service_.cluster()) {
      registry_.stop_all(kHandoverDelay);
      cluster->leave();
    }
    if (const std::size_t left = registry_.stop_all(kTimeout); left != 0) {
      spdlog::warn("{} client(s) did not take their last replies in time", left);
    }
    runtime_.stop();
  }

  const wire::Address& address() const { return listener_.address(); }

  std::optional<wire::Address> http_address() const {
    return http_listener_ ? std::optional(http_listener_->address()) : std::nullopt;
  }

  std::optional<wire::Address> metrics_address() const {
    return metrics_listener_ ? std::optional(metrics_listener_->address()) : std::nullopt;
  }

  void replace_secrets(const std::vector<std::string>& secrets) {
    BAIZE_ASSERT(!secrets.empty());
    service_.keyring().replace(secrets);
  }

  void reload_tls() {
    if (tls_) tls_->reload();
  }

 private:
  std::unique_ptr<Listener> listen_if_given(const std::optional<wire::Address>& address,
                                            const std::string& option, bool loopback_only) {
    if (!address) return nullptr;
    return std::make_unique<Listener>(runtime_.network(), *address, option, loopback_only);
  }

  // Joins the store's cluster, if it has one. That must follow binding the ports, because only then
  // is the node's address known.
  store::Store& join(store::Store& store, const ServerOptions& options) const {
    if (store::Cluster* cluster = store.cluster()) {
      const store::Node self = advertised(options, address(), http_address());
      cluster->join(self);
      spdlog::info("other nodes send clients to {}{}", self.address,
                   self.http_address.empty() ? "" : ", or for WebSocket to " + self.http_address);
    }
    return store;
  }

  // A socket is registered on the listener's strand, so that accepting never runs ahead of
  // counting.
  void serve(Listener& listener, const std::function<void(ClientSocket)>& start) {
    listener.start(registry_, [this, start](Socket socket, const std::string& name) {
      const Executor strand = socket.get_executor();
      ClientSocket client{
          tls_ ? make_tls_stream(std::move(socket), tls_->context(), handshake_strand())
               : make_tcp_stream(std::move(socket)),
          registry_, registry_.add(), disconnect_log_, name};
      asio::post(strand,
                 [start, client = std::move(client)]() mutable { start(std::move(client)); });
    });
  }

  const Executor& handshake_strand() {
    return handshake_strands_[handshakes_++ % handshake_strands_.size()];
  }

  // These members are set before the threads start. From then on each is constant or does its own
  // locking, so this class needs no mutex.
  AsioRuntime runtime_;
  // Null without TLS.
  std::unique_ptr<TlsCredentials> tls_;
  std::vector<Executor> handshake_strands_;
  std::atomic<std::size_t> handshakes_ = 0;
  Listener listener_;
  std::unique_ptr<Listener> http_listener_;
  std::unique_ptr<Listener> metrics_listener_;
  ConnectionRegistry registry_;
  DisconnectLog disconnect_log_;
  std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>();
  service::Service service_;
  service::StoreProbe store_probe_;
  Routes routes_;
  HttpPort http_port_;
  HttpPort metrics_port_;
};

Server::Server(const ServerOptions& options, store::Store& store)
    : impl_(std::make_unique<Impl>(options, store)) {}

Server::~Server() = default;

wire::Address Server::address() const { return impl_->address(); }

std::optional<wire::Address> Server::http_address() const { return impl_->http_address(); }

std::optional<wire::Address> Server::metrics_address() const { return impl_->metrics_address(); }

void Server::replace_secrets(const std::vector<std::string>& secrets) {
  impl_->replace_secrets(secrets);
}

void Server::reload_tls() { impl_->reload_tls(); }

}  // namespace baize::net
