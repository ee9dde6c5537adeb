#include "codec/refusal.hpp"

namespace baize::codec {
namespace {

using table::Code;

constexpr bool is_same(Code code, v1::Code on_wire) { return static_cast<int>(code) == on_wire; }

static_assert(is_same(Code::kInvalidArgument, v1::CODE_INVALID_ARGUMENT) &&
              is_same(Code::kLimitExceeded, v1::CODE_LIMIT_EXCEEDED) &&
              is_same(Code::kCrowded, v1::CODE_CROWDED) &&
              is_same(Code::kChipNotFound, v1::CODE_CHIP_NOT_FOUND) &&
              is_same(Code::kZoneNotFound, v1::CODE_ZONE_NOT_FOUND) &&
              is_same(Code::kNotAllowed, v1::CODE_NOT_ALLOWED) &&
              is_same(Code::kSealed, v1::CODE_SEALED) &&
              is_same(Code::kWrongRound, v1::CODE_WRONG_ROUND) &&
              is_same(Code::kNotExposed, v1::CODE_NOT_EXPOSED) &&
              is_same(Code::kNotADenomination, v1::CODE_NOT_A_DENOMINATION) &&
              is_same(Code::kOutOfBounds, v1::CODE_OUT_OF_BOUNDS) &&
              is_same(Code::kNoSpot, v1::CODE_NO_SPOT) &&
              is_same(Code::kBelowMin, v1::CODE_BELOW_MIN) &&
              is_same(Code::kOverMax, v1::CODE_OVER_MAX) &&
              is_same(Code::kOverMaxTotal, v1::CODE_OVER_MAX_TOTAL) &&
              is_same(Code::kGroupConflict, v1::CODE_GROUP_CONFLICT) &&
              is_same(Code::kOverAllowance, v1::CODE_OVER_ALLOWANCE) &&
              is_same(Code::kAllowancesOff, v1::CODE_ALLOWANCES_OFF) &&
              is_same(Code::kAllowanceBelowStake, v1::CODE_ALLOWANCE_BELOW_STAKE) &&
              is_same(Code::kWrongAllowance, v1::CODE_WRONG_ALLOWANCE) &&
              is_same(Code::kNotClear, v1::CODE_NOT_CLEAR) &&
              is_same(Code::kNotSealed, v1::CODE_NOT_SEALED) &&
              is_same(Code::kAlreadyAnnounced, v1::CODE_ALREADY_ANNOUNCED));
static_assert(v1::Code_MAX <= UINT8_MAX, "every code of the protocol fits a table::Code");

bool is_retryable(v1::Code code) {
  switch (code) {
    case v1::CODE_TOO_MANY_KEYS:
    case v1::CODE_KEY_IN_FUTURE:
    case v1::CODE_OUTCOME_UNKNOWN:
    case v1::CODE_UNAVAILABLE:
    case v1::CODE_MOVED:
    case v1::CODE_TIMED_OUT:
    case v1::CODE_TOO_SLOW:
    case v1::CODE_SHUTTING_DOWN:
    case v1::CODE_TOO_MANY_CONNECTIONS:
    case v1::CODE_RATE_LIMITED:
      return true;
    default:
      return false;
  }
}

}  // namespace

v1::Refusal to_message(const table::Refusal& refusal) {
  v1::Refusal message;
  message.set_code(static_cast<v1::Code>(refusal.code));
  message.set_retryable(is_retryable(message.code()));
  message.set_field(refusal.field);
  message.set_message(refusal.message);
  if (refusal.limit) message.set_limit(*refusal.limit);
  message.set_zone(refusal.zone);
  if (refusal.room) message.set_room(*refusal.room);
  return message;
}

v1::Refusal make_refusal(v1::Code code, std::string_view problem, const table::Field& field,
                         std::optional<double> limit) {
  return to_message({static_cast<Code>(code), problem, field, limit});
}

void refuse(v1::Code code, std::string_view problem, const table::Field& field,
            std::optional<double> limit) {
  table::refuse(static_cast<Code>(code), problem, field, limit);
}

void refuse_missing_table(const std::string& name) {
  refuse(v1::CODE_TABLE_NOT_FOUND, "there is no table \"" + name + "\"", table::Field("table"));
}

v1::ServerMessage refusal_reply(std::uint64_t id, const v1::Refusal& refusal) {
  v1::ServerMessage message;
  message.mutable_reply()->set_id(id);
  *message.mutable_reply()->mutable_refusal() = refusal;
  return message;
}

}  // namespace baize::codec
