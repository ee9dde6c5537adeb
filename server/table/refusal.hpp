#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/work_meter.hpp"

namespace baize::table {

// Why a request is refused. The numbers are those of `Code` in baize.proto, which explains each.
// Only the reasons that a table can have are named here: the layers above use other numbers too.
enum class Code : std::uint8_t {
  kInvalidArgument = 1,
  kLimitExceeded = 3,
  kCrowded = 4,
  kChipNotFound = 7,
  kZoneNotFound = 8,
  kNotAllowed = 10,
  kSealed = 11,
  kWrongRound = 12,
  kNotExposed = 13,
  kNotADenomination = 14,
  kOutOfBounds = 15,
  kNoSpot = 16,
  kBelowMin = 60,
  kOverMax = 61,
  kOverMaxTotal = 62,
  kGroupConflict = 63,
  kOverAllowance = 64,
  kAllowancesOff = 65,
  kAllowanceBelowStake = 66,
  kWrongAllowance = 67,
  kNotClear = 68,
  kNotSealed = 70,
  kAlreadyAnnounced = 71,
};

// The path of a field in a request, such as change.drops[2].radius. A field points to its parent,
// so making one costs nothing until a refusal spells it out.
class Field {
 public:
  Field() = default;
  explicit Field(const char* name) : name_(name) {}

  // The result must not outlive this field.
  Field child(const char* name, std::optional<std::size_t> index = std::nullopt) const {
    return {this, name, index};
  }

  std::string path() const;

 private:
  Field(const Field* parent, const char* name, std::optional<std::size_t> index)
      : parent_(parent), name_(name), index_(index) {}

  const Field* parent_ = nullptr;
  const char* name_ = "";
  std::optional<std::size_t> index_;
};

struct Refusal {
  Refusal(Code its_code, std::string_view problem, const Field& its_field,
          std::optional<double> its_limit);

  Code code;
  // This is the path of the field at fault. It is empty if there is none.
  std::string field;
  // The message starts with that path, unless it is about a house rule.
  std::string message;
  // This is the bound that was passed, if one was.
  std::optional<double> limit;
  // These two are for a house rule. baize.proto describes them.
  std::string zone;
  std::optional<std::uint64_t> room;
};

// Checks throw this. They change nothing, so there is never anything to undo.
class Refused : public std::exception {
 public:
  explicit Refused(Refusal refusal) : refusal_(std::move(refusal)) {}

  const char* what() const noexcept override { return refusal_.message.c_str(); }
  const Refusal& refusal() const { return refusal_; }

 private:
  Refusal refusal_;
};

[[noreturn]] void refuse(Code code, std::string_view problem, const Field& field = {},
                         std::optional<double> limit = std::nullopt);

// `what` completes the words "the limit is 100", as "chips in a command" does.
[[noreturn]] void refuse_over_limit(std::uint64_t amount, std::uint64_t limit,
                                    std::string_view what, const Field& field);

inline void require_at_most(std::uint64_t amount, std::uint64_t limit, std::string_view what,
                            const Field& field = {}) {
  if (amount > limit) refuse_over_limit(amount, limit, what, field);
}

// Throws Refused if the meter has passed its cap.
void require_within_cap(const WorkMeter& work, const Field& field);

}  // namespace baize::table
