#pragma once

#include <functional>
#include <string>

#include "baize/v1/baize.pb.h"

namespace baize::client {

enum class Outcome {
  // The server carried it out, once.
  kAccepted,
  // The server turned it down, or the library did before sending it. It was not applied.
  kRefused,
  // A command was never sent, or a query got no answer. Nothing was applied.
  kUnreachable,
  // The command may have been applied, or may yet be. Look at the table to find out.
  kUnknown,
};

// How a request ended.
struct Result {
  Outcome outcome = Outcome::kUnreachable;
  // The server's reply. Unless the request was accepted it holds a refusal that says why, which the
  // library writes where the server gave none.
  v1::Reply reply;

  [[nodiscard]] bool accepted() const { return outcome == Outcome::kAccepted; }
  [[nodiscard]] const v1::Refusal& refusal() const { return reply.refusal(); }
};

using ResultHandler = std::function<void(const Result&)>;

// One line that is safe for a terminal or a log: the message, and the field if it does not name it.
std::string describe(const v1::Refusal& refusal);

}  // namespace baize::client
