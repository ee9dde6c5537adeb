#include "tls.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "baize/wire/text.hpp"

namespace baize::client::detail {

void configure_tls(SSL_CTX* context, const Tls& tls) {
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  if (tls.ca_file.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    return;
  }
  // The file may hold an intermediate certificate, or the server's own.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  if (SSL_CTX_load_verify_locations(context, tls.ca_file.c_str(), nullptr) == 1) return;
  ERR_clear_error();
  const std::string problem =
      std::ifstream(tls.ca_file).is_open()
          ? "does not hold certificates in PEM form"
          : "cannot be read (" + std::generic_category().message(errno) + ")";
  throw std::invalid_argument("the CA file " + wire::printable(tls.ca_file) + " " + problem);
}

bool expect_host(SSL* connection, const std::string& host) {
  X509_VERIFY_PARAM* demands = SSL_get0_param(connection);
  // SNI is for names alone.
  if (X509_VERIFY_PARAM_set1_ip_asc(demands, host.c_str()) == 1) return true;
  std::string name = host;
  if (name.ends_with('.')) name.pop_back();
  // To OpenSSL, an empty name means any host, and one with a leading dot any host of a domain.
  if (name.empty() || name.starts_with('.')) return false;
  X509_VERIFY_PARAM_set_hostflags(demands, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  return X509_VERIFY_PARAM_set1_host(demands, name.data(), name.size()) == 1 &&
         SSL_ctrl(connection, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
                  name.data()) == 1;
}

TlsFault explain_handshake(const SSL* connection, const std::string& address,
                           const std::string& error) {
  const auto verdict = SSL_get_verify_result(connection);
  if (verdict == X509_V_OK)
    return {"the TLS handshake with " + address + " failed: " + error, "tls"};
  const std::string start = "the certificate of " + address;
  if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
    return {start + " is not for that address", "address"};
  }
  const bool out_of_date =
      verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID;
  return {start + " is not trusted: " + X509_verify_cert_error_string(verdict),
          out_of_date ? "certificate" : "tls.ca_file"};
}

}  // namespace baize::client::detail
