#include "store/postgres_url.hpp"

#include <libpq-fe.h>

#include <map>
#include <memory>
#include <utility>

#include "store/store.hpp"

namespace baize::store::postgres {
namespace {

[[noreturn]] void refuse_url() {
  throw Failure(
      "--store is not a URL such as postgresql://USER:PASSWORD@HOST:PORT/DATABASE; check its "
      "options, and percent-encode any @ / ? & or % in a password, as in %40");
}

// libpq would take the rest of such a password for a host or a database, and quote it in an error.
bool has_stray_at_sign(const std::string& url) {
  const std::size_t last = url.rfind('@');
  return last != std::string::npos && url.find_first_of("@/?", url.find("://") + 3) != last;
}

std::map<std::string, std::string> settings_of(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) refuse_url();
  std::map<std::string, std::string> settings;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) settings[option->keyword] = option->val;
  }
  return settings;
}

}  // namespace

bool is_meant(const std::string& place) {
  return place.find("postgresql:") != std::string::npos ||
         place.find("postgres:") != std::string::npos ||
         place.find("password=") != std::string::npos;
}

Url::Url(std::string text) : text_(std::move(text)) {
  if (!text_.starts_with("postgresql://") && !text_.starts_with("postgres://")) refuse_url();
  if (has_stray_at_sign(text_)) refuse_url();
  std::map<std::string, std::string> settings = settings_of(text_);
  // With the host left out, the password stands in the port's place.
  if (settings["port"].find_first_not_of("0123456789,") != std::string::npos) refuse_url();

  description_ = "postgresql://";
  if (!settings["user"].empty()) description_ += settings["user"] + '@';
  description_ += settings["host"];
  if (!settings["port"].empty()) description_ += ':' + settings["port"];
  description_ += '/' + settings["dbname"];
}

}  // namespace baize::store::postgres
