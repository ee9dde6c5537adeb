#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "net/connection_registry.hpp"
#include "net/file.hpp"
#include "net/http_response.hpp"
#include "net/metrics.hpp"
#include "service/sessions/service.hpp"
#include "service/tables/store_probe.hpp"

namespace baize::net {

// Maps the path of an HTTP request to the page that answers it. It knows nothing of sockets or of
// HTTP's syntax. Any thread may call it.
class Routes {
 public:
  Routes(service::Service& service, const service::StoreProbe& store_probe,
         const ConnectionRegistry& registry, const Metrics& metrics, std::vector<File> inspector);

  // Which pages a port has, beside /healthz and /readyz.
  struct Pages {
    bool inspector = false;
    bool metrics = false;
  };

  // A client for whom there is no room still gets /healthz and /metrics: a full server is alive,
  // and that is when its numbers matter.
  Page get(std::string_view path, Pages pages, bool is_over_limit) const;

 private:
  Page readiness() const;
  Page metrics() const;
  Page file(std::string_view path) const;

  // Any thread may use these. Each is constant or does its own locking.
  service::Service& service_;
  const service::StoreProbe& store_probe_;
  const ConnectionRegistry& registry_;
  const Metrics& metrics_;
  const std::vector<File> inspector_;
};

}  // namespace baize::net
