#include "baize/client/result.hpp"

#include "baize/wire/text.hpp"

namespace baize::client {

std::string describe(const v1::Refusal& refusal) {
  std::string text = refusal.message();
  if (text.empty()) text = "refused with code " + std::to_string(refusal.code());
  if (text.find(refusal.field()) == std::string::npos) text = refusal.field() + ": " + text;
  return wire::printable(text);
}

}  // namespace baize::client
