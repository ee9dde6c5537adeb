#include "common/variables.hpp"

#include <unistd.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <utility>

namespace baize::common {
namespace {

constexpr std::string_view kPrefix = "BAIZE_";

// An end-to-end test holds this list to the two programs' --help.
constexpr auto kKnownNames = std::to_array<std::string_view>(
    {// Both programs read these.
     "SECRET", "SECRET_FILE",
     // The command reads these.
     "FORMAT", "SERVER", "TLS", "TLS_CA", "TOKEN",
     // The server's options.
     "ADVERTISE", "ADVERTISE_HTTP", "ALLOWED_ORIGINS", "ALLOW_PROXY_WITHOUT_SECRET", "HTTP",
     "LEASE_SECONDS", "LISTEN", "LOG_FORMAT", "LOG_LEVEL", "METRICS", "STORE", "THREADS",
     "TLS_CERT", "TLS_KEY",
     // The server's limits.
     "COMMIT_MILLISECONDS", "HELLO_SECONDS", "IDLE_SECONDS", "JOURNAL_SLACK_BYTES", "KEY_SECONDS",
     "MAX_ANONYMOUS_WORK_PER_SECOND", "MAX_BUFFERED_BYTES", "MAX_COMMAND_CHIPS", "MAX_CONNECTIONS",
     "MAX_CROWD", "MAX_FRAME_BYTES", "MAX_HELLO_BYTES", "MAX_HISTORY_BYTES",
     "MAX_HTTP_HEADER_BYTES", "MAX_KEYS", "MAX_LAPS", "MAX_NOTE_BYTES", "MAX_ORDINARY_CHIPS",
     "MAX_ORDINARY_VALUE", "MAX_PAGE_SIZE", "MAX_PLAYER_CHIPS", "MAX_PLAYER_FRAME_BYTES",
     "MAX_PLAYER_RADIUS", "MAX_REQUESTS_IN_FLIGHT", "MAX_REQUESTS_PER_SECOND", "MAX_REQUEST_BURST",
     "MAX_REQUEST_WORK", "MAX_SHAPE_POINTS", "MAX_SNAPSHOTS", "MAX_SUBJECT_CONNECTIONS",
     "MAX_TABLES", "MAX_TABLE_CHIPS", "MAX_TABLE_POINTS", "MAX_TEXT_BYTES", "MAX_UNCOMMITTED_BYTES",
     "MAX_WATCHES", "MAX_WORK_PER_SECOND", "MAX_ZONES", "SILENCE_SECONDS", "WATCH_MILLISECONDS",
     "WRITE_SECONDS"});

// The Levenshtein distance, which neither Boost nor the standard library offers.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t index = 1; index < row.size(); ++index) {
      const std::size_t replacing = diagonal + (letter == to[index - 1] ? 0 : 1);
      diagonal = row[index];
      row[index] = std::min({replacing, row[index] + 1, row[index - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string variable_of(std::string_view flag) {
  std::string name = boost::algorithm::to_upper_copy(std::string(flag.substr(2)));
  std::ranges::replace(name, '-', '_');
  return std::string(kPrefix) + name;
}

std::vector<std::string> unknown_variable_warnings() {
  std::vector<std::string> warnings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment(*entry);
    if (!assignment.starts_with(kPrefix)) continue;
    const std::string variable(assignment.substr(0, assignment.find('=')));
    const std::string name = variable.substr(kPrefix.size());
    if (std::ranges::find(kKnownNames, name) != kKnownNames.end()) continue;
    const std::string capitals = boost::algorithm::to_upper_copy(name);
    const std::string_view nearest = std::ranges::min(
        kKnownNames, {}, [&](std::string_view known) { return edit_distance(capitals, known); });
    warnings.push_back(variable + " is not a setting of Baize, and is ignored; the nearest is " +
                       std::string(kPrefix) + std::string(nearest));
  }
  return warnings;
}

}  // namespace baize::common
