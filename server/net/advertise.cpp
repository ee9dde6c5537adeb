#include "net/advertise.hpp"

#include <boost/asio/ip/host_name.hpp>

#include <string>

namespace baize::net {
namespace {

wire::Address public_address(const std::optional<wire::Address>& given, wire::Address bound,
                             const std::string& any_host) {
  if (given) return {given->host, given->port != 0 ? given->port : bound.port};
  // These are every interface to a listener, and its own machine to a client.
  if (bound.host == "0.0.0.0" || bound.host == "::") bound.host = any_host;
  return bound;
}

}  // namespace

store::Node advertised(const ServerOptions& options, const wire::Address& bound,
                       const std::optional<wire::Address>& bound_http) {
  const wire::Address address =
      public_address(options.advertise, bound, boost::asio::ip::host_name());
  store::Node node{wire::to_string(address), {}};
  if (bound_http) {
    node.http_address =
        wire::to_string(public_address(options.advertise_http, *bound_http, address.host));
  }
  return node;
}

}  // namespace baize::net
