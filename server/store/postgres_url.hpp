#pragma once

#include <string>

namespace baize::store::postgres {

// Whether `place` is meant for PostgreSQL, even if it is written wrongly. It may then hold a
// password, and must never be quoted.
bool is_meant(const std::string& place);

class Url {
 public:
  // Throws Failure, which quotes no part of `text`.
  explicit Url(std::string text);

  // For libpq alone.
  const std::string& secret_text() const { return text_; }
  // The user, hosts, ports and database, for people.
  const std::string& description() const { return description_; }

 private:
  std::string text_;
  std::string description_;
};

}  // namespace baize::store::postgres
