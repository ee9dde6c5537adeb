#pragma once

// What the client demands of a TLS server. Nothing here can switch verification off.

#include <openssl/ssl.h>

#include <string>

#include "baize/client/options.hpp"

namespace baize::client::detail {

// Throws std::invalid_argument if the CA file cannot be used.
void configure_tls(SSL_CTX* context, const Tls& tls);

// Has the handshake fail unless the certificate names the host. False if that cannot be set up.
[[nodiscard]] bool expect_host(SSL* connection, const std::string& host);

struct TlsFault {
  std::string reason;
  // "tls.ca_file", "address", "certificate" or, if the certificate is not at fault, "tls".
  std::string field;
};

TlsFault explain_handshake(const SSL* connection, const std::string& address,
                           const std::string& error);

}  // namespace baize::client::detail
