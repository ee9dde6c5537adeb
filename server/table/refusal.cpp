#include "table/refusal.hpp"

namespace baize::table {
namespace {

bool is_retryable(v1::Code code) {
  switch (code) {
    case v1::CODE_TOO_MANY_KEYS:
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

std::string Field::path() const {
  std::string text = parent_ == nullptr ? "" : parent_->path();
  if (!text.empty()) text += '.';
  text += name_;
  if (index_ >= 0) text += "[" + std::to_string(index_) + "]";
  return text;
}

v1::Refusal make_refusal(v1::Code code, std::string_view message, const Field& field,
                         std::optional<double> limit) {
  v1::Refusal refusal;
  refusal.set_code(code);
  refusal.set_retryable(is_retryable(code));
  refusal.set_field(field.path());
  refusal.set_message((refusal.field().empty() ? "" : refusal.field() + ": ") +
                      std::string(message));
  if (limit) refusal.set_limit(*limit);
  return refusal;
}

void refuse(v1::Code code, std::string_view message, const Field& field,
            std::optional<double> limit) {
  throw Refused(make_refusal(code, message, field, limit));
}

void refuse_over_limit(std::uint64_t amount, std::uint64_t limit, std::string_view what,
                       const Field& field) {
  refuse(v1::CODE_LIMIT_EXCEEDED,
         "the limit is " + std::to_string(limit) + " " + std::string(what) + ", and this makes " +
             std::to_string(amount),
         field, static_cast<double>(limit));
}

}  // namespace baize::table
