#include "service/sessions/access.hpp"

#include <vector>

#include "codec/refusal.hpp"
#include "service/request_kinds.hpp"

namespace baize::service {
namespace {

using codec::refuse;
using table::Field;

// A back end's clock may be a little ahead of the server's.
constexpr Milliseconds kClockSkew = 30'000;

Grant verify_with_any(const std::string& token, const std::vector<Keyring::Secret>& secrets) {
  for (auto secret = secrets.begin();; ++secret) {
    try {
      return {token::verify(token, **secret), *secret};
    } catch (const token::WrongSecret&) {
      if (secret + 1 == secrets.end()) throw;
    }
  }
}

}  // namespace

Grant authenticate(const std::string& token, const Keyring& keyring, Milliseconds now,
                   const Limits& limits, const Field& field) {
  const std::vector<Keyring::Secret> secrets = keyring.secrets();
  if (secrets.empty()) return {{"", v1::ROLE_DEALER, {"*"}, 0, 0}, {}};
  Grant grant;
  try {
    grant = verify_with_any(token, secrets);
  } catch (const token::Invalid& invalid) {
    refuse(v1::CODE_BAD_TOKEN, invalid.what(), field);
  }
  if (grant.subject.size() > limits.text_bytes) {
    refuse(v1::CODE_BAD_TOKEN,
           "has a `sub` of over " + std::to_string(limits.text_bytes) + " bytes", field,
           static_cast<double>(limits.text_bytes));
  }
  if (grant.expires <= now) refuse(v1::CODE_TOKEN_EXPIRED, "has expired", field);
  if (grant.starts > now + kClockSkew) refuse(v1::CODE_BAD_TOKEN, "is not valid yet", field);
  return grant;
}

std::optional<v1::Refusal> why_expired(const Grant& grant, Milliseconds now) {
  // On a server with no secret, a grant has neither an end nor a secret.
  if (grant.expires == 0) return std::nullopt;
  const bool is_revoked = grant.secret.expired();
  if (now < grant.expires && !is_revoked) return std::nullopt;
  return codec::make_refusal(
      v1::CODE_TOKEN_EXPIRED,
      is_revoked ? "the secret that signed the token was dropped" : "the token has expired");
}

void authorize(const Grant& grant, const v1::Request& request) {
  const RequestKind kind = kind_of(request);
  if (grant.role < kind.min_role) {
    refuse(v1::CODE_FORBIDDEN,
           "needs a " + std::string(token::role_name(kind.min_role)) + "'s token, and this is a " +
               std::string(token::role_name(grant.role)) + "'s",
           Field(kind.name));
  }
  if (kind.is_for_table() && !covers(grant, request.table())) {
    refuse(v1::CODE_FORBIDDEN, "the token does not cover table \"" + request.table() + "\"",
           Field("table"));
  }
  // Clients take a note for the dealer's word, such as the winning number.
  if (!grant.is_dealer() && !request.note().empty()) {
    refuse(v1::CODE_FORBIDDEN, "only a dealer may send one", Field("note"));
  }
}

}  // namespace baize::service
