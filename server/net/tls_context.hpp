#pragma once

#include <openssl/types.h>

#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace baize::net {

using TlsContext = std::shared_ptr<SSL_CTX>;

// The server's certificate and key, as they were last read. Any thread may call it.
class TlsPair {
 public:
  // Throws StartError.
  TlsPair(std::string certificate_file, std::string key_file)
      : certificate_file_(std::move(certificate_file)), key_file_(std::move(key_file)) {
    reload();
  }

  // Throws StartError, and then the present pair stays.
  void reload();
  TlsContext context() const;

 private:
  const std::string certificate_file_;
  const std::string key_file_;
  mutable std::mutex mutex_;
  TlsContext context_;
};

// For asking this machine's own server how it is. It verifies nothing, since the certificate names
// the public host, so it must carry no secret.
TlsContext make_health_check_context();

}  // namespace baize::net
