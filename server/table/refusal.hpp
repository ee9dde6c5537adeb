#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"

namespace baize::table {

// The path of a field in a request. It points to its parent, and is spelt out only in a refusal.
class Field {
 public:
  Field() = default;
  explicit Field(const char* name) : name_(name) {}

  // The result must not outlive this field.
  Field child(const char* name, int index = -1) const { return {this, name, index}; }

  std::string path() const;

 private:
  Field(const Field* parent, const char* name, int index)
      : parent_(parent), name_(name), index_(index) {}

  const Field* parent_ = nullptr;
  const char* name_ = "";
  int index_ = -1;
};

// The code decides whether a retry can help. The message starts with the field's path.
v1::Refusal make_refusal(v1::Code code, std::string_view message, const Field& field = {},
                         std::optional<double> limit = std::nullopt);

// Thrown by checks, which change nothing.
class Refused : public std::exception {
 public:
  explicit Refused(v1::Refusal refusal) : refusal_(std::move(refusal)) {}

  const char* what() const noexcept override { return refusal_.message().c_str(); }
  const v1::Refusal& refusal() const { return refusal_; }

 private:
  v1::Refusal refusal_;
};

[[noreturn]] void refuse(v1::Code code, std::string_view message, const Field& field = {},
                         std::optional<double> limit = std::nullopt);

[[noreturn]] void refuse_over_limit(std::uint64_t amount, std::uint64_t limit,
                                    std::string_view what, const Field& field);

// `what` completes "the limit is 100 ...", as in "chips in a command".
inline void require_at_most(std::uint64_t amount, std::uint64_t limit, std::string_view what,
                            const Field& field = {}) {
  if (amount > limit) refuse_over_limit(amount, limit, what, field);
}

}  // namespace baize::table
