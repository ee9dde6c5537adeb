#include "net/http_status.hpp"

namespace baize::net {

// The switch has no default, so the compiler asks for a case when the schema gains a code.
unsigned status_of(v1::Code code) {
  switch (code) {
    case v1::CODE_INVALID_ARGUMENT:
    case v1::CODE_UNKNOWN_REQUEST:
    case v1::CODE_LIMIT_EXCEEDED:
    case v1::CODE_MALFORMED_FRAME:
    case v1::CODE_HELLO_REQUIRED:
    case v1::CODE_UNSUPPORTED_VERSION:
      return 400;
    case v1::CODE_BAD_TOKEN:
    case v1::CODE_TOKEN_EXPIRED:
      return 401;
    case v1::CODE_FORBIDDEN:
    case v1::CODE_NOT_ALLOWED:
      return 403;
    case v1::CODE_TABLE_NOT_FOUND:
    case v1::CODE_CHIP_NOT_FOUND:
    case v1::CODE_ZONE_NOT_FOUND:
    case v1::CODE_SEAL_NOT_FOUND:
    case v1::CODE_RECORD_NOT_FOUND:
      return 404;
    case v1::CODE_CROWDED:
    case v1::CODE_TABLE_EXISTS:
    case v1::CODE_WRONG_EPOCH:
    case v1::CODE_SEALED:
    case v1::CODE_WRONG_ROUND:
    case v1::CODE_NOT_EXPOSED:
    case v1::CODE_NOT_A_DENOMINATION:
    case v1::CODE_OUT_OF_BOUNDS:
    case v1::CODE_NO_SPOT:
    case v1::CODE_KEY_REUSED:
    case v1::CODE_KEY_FORGOTTEN:
    case v1::CODE_KEY_TOO_OLD:
    case v1::CODE_SUPERSEDED:
    case v1::CODE_BELOW_MIN:
    case v1::CODE_OVER_MAX:
    case v1::CODE_OVER_MAX_TOTAL:
    case v1::CODE_GROUP_CONFLICT:
    case v1::CODE_OVER_ALLOWANCE:
    case v1::CODE_ALLOWANCES_OFF:
    case v1::CODE_ALLOWANCE_BELOW_STAKE:
    case v1::CODE_WRONG_ALLOWANCE:
    case v1::CODE_NOT_CLEAR:
    case v1::CODE_NOT_SEALED:
    case v1::CODE_ALREADY_ANNOUNCED:
      return 409;
    case v1::CODE_FRAME_TOO_LARGE:
      return 413;
    case v1::CODE_MOVED:
      return 421;
    case v1::CODE_RATE_LIMITED:
    case v1::CODE_TOO_MANY_KEYS:
    case v1::CODE_TOO_MANY_CONNECTIONS:
      return 429;
    case v1::CODE_KEY_IN_FUTURE:
    case v1::CODE_OUTCOME_UNKNOWN:
    case v1::CODE_UNAVAILABLE:
    case v1::CODE_TABLE_DAMAGED:
    case v1::CODE_TIMED_OUT:
    case v1::CODE_TOO_SLOW:
    case v1::CODE_SHUTTING_DOWN:
      return 503;
    // No refusal has one of these.
    case v1::CODE_UNSPECIFIED:
    case v1::Code_INT_MIN_SENTINEL_DO_NOT_USE_:
    case v1::Code_INT_MAX_SENTINEL_DO_NOT_USE_:
      break;
  }
  return 503;
}

}  // namespace baize::net
