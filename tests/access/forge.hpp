#pragma once

// Signs any bytes as a JWT, with none of the code that checks one.

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "support/secret.hpp"

namespace baize::tests {

inline std::string base64url(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(static_cast<std::size_t>(EVP_EncodeBlock(
      reinterpret_cast<unsigned char*>(text.data()),
      reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()))));
  std::erase(text, '=');
  std::replace(text.begin(), text.end(), '+', '-');
  std::replace(text.begin(), text.end(), '/', '_');
  return text;
}

inline std::string with_signature(const std::string& parts, const std::string& secret = kSecret,
                                  const EVP_MD* hash = EVP_sha256()) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned int size = 0;
  HMAC(hash, secret.data(), static_cast<int>(secret.size()),
       reinterpret_cast<const unsigned char*>(parts.data()), parts.size(), digest.data(), &size);
  return parts + '.' + base64url({reinterpret_cast<const char*>(digest.data()), size});
}

inline std::string forge(std::string_view claims,
                         std::string_view header = R"({"alg":"HS256","typ":"JWT"})",
                         const std::string& secret = kSecret, const EVP_MD* hash = EVP_sha256()) {
  return with_signature(base64url(header) + '.' + base64url(claims), secret, hash);
}

}  // namespace baize::tests
