#include "options.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string_view>
#include <thread>

#include "baize/wire/text.hpp"
#include "common/secret.hpp"
#include "common/variables.hpp"
#include "net/advertise.hpp"
#include "net/origins.hpp"
#include "table/lattice.hpp"

namespace baize {
namespace {

using common::variable_of;

constexpr int kWrongUsage = 2;
// Limits travel as 32-bit numbers.
constexpr std::size_t kMaxCount = 1'000'000'000;
// A shorter lease would lapse at every slow sync.
constexpr std::uint64_t kShortestLease = 500;

bool is_on_command_line(std::string_view flag, std::span<const char* const> arguments) {
  return std::ranges::any_of(
      arguments, [flag](std::string_view word) { return word.substr(0, word.find('=')) == flag; });
}

// A message that starts with "--flag:" is about the variable, if that is where the value came from.
std::string name_source(const std::string& message, std::span<const char* const> arguments) {
  const std::string flag = message.substr(0, message.find(':'));
  if (!flag.starts_with("--") || is_on_command_line(flag, arguments)) return message;
  const std::string variable = variable_of(flag);
  return std::getenv(variable.c_str()) == nullptr ? message
                                                  : variable + message.substr(flag.size());
}

// A misplaced URL is quoted as an unexpected argument or a bad value.
std::string hide_passwords(std::string message, std::span<const char* const> arguments) {
  for (const std::string argument : arguments) {
    const std::string word =
        argument.starts_with("--") ? argument.substr(argument.find('=') + 1) : argument;
    if (!store::may_hold_password(word)) continue;
    for (std::size_t at = 0; (at = message.find(word)) != std::string::npos;)
      message.replace(at, word.size(), "(a database's URL)");
  }
  return message;
}

// Declares options that can also be set by environment variables.
class Declare {
 public:
  Declare(CLI::App& app, std::string group) : app_(app), group_(std::move(group)) {}

  CLI::Option* text(const std::string& flag, const std::string& type, std::string& value,
                    const std::string& help) {
    return add(flag, type, value, help, [&value](const std::string& given) { value = given; });
  }

  void address(const std::string& flag, wire::Address& value, const std::string& help) {
    add(flag, "HOST:PORT", wire::to_string(value), help,
        [&value, flag](const std::string& given) { value = read_address(flag, given); });
  }

  void optional_address(const std::string& flag, std::optional<wire::Address>& value,
                        const std::string& help) {
    add(flag, "HOST:PORT", "", help,
        [&value, flag](const std::string& given) { value = read_address(flag, given); });
  }

  void public_address(const std::string& flag, std::optional<wire::Address>& value,
                      const std::string& help) {
    add(flag, "HOST:PORT", "", help,
        [&value, flag](const std::string& given) { value = read_public_address(flag, given); });
  }

  void public_address_or_url(const std::string& flag, std::optional<wire::Address>& address,
                             std::string& url, const std::string& help) {
    add(flag, "HOST:PORT|URL", "", help, [&address, &url, flag](const std::string& given) {
      if (given.find("://") == std::string::npos) {
        address = read_public_address(flag, given);
        return;
      }
      url = net::parse_websocket_url(given).value_or("");
      if (!url.empty()) return;
      // The URL is not quoted, in case it holds a password.
      throw CLI::ValidationError(flag,
                                 "a URL must be like wss://game.example/baize/node-1/ws, with no "
                                 "user, query or fragment");
    });
  }

  void flag(const std::string& flag, bool& value, const std::string& help) {
    app_.add_flag(flag, value, help)->envname(variable_of(flag))->group(group_);
  }

  void address_or_off(const std::string& flag, std::optional<wire::Address>& value,
                      const std::string& help) {
    add(flag, "HOST:PORT|off", wire::to_string(*value), help,
        [&value, flag](const std::string& given) {
          value = wire::parse_address(given);
          if (!value && given != "off") {
            throw CLI::ValidationError(
                flag, "\"" + given + "\" is neither HOST:PORT, as in 127.0.0.1:7341, nor off");
          }
        });
  }

  void origins(const std::string& flag, std::vector<std::string>& value, const std::string& help) {
    add(flag, "ORIGIN,...", "", help, [&value, flag](const std::string& given) {
      for (std::string& text : CLI::detail::split(given, ',')) {
        if (CLI::detail::trim(text).empty()) continue;
        const auto origin = net::parse_origin(text);
        if (!origin) {
          throw CLI::ValidationError(
              flag, "\"" + text + "\" is not an origin, as in https://game.example:8443");
        }
        value.push_back(*origin);
      }
    });
  }

  void log_format(const std::string& flag, LogFormat& value, const std::string& help) {
    add(flag, "text|json", "text", help, [&value, flag](const std::string& given) {
      if (given != "text" && given != "json")
        throw CLI::ValidationError(flag, "\"" + given + "\" is not text or json");
      value = given == "json" ? LogFormat::kJson : LogFormat::kText;
    });
  }

  void count(const std::string& flag, std::size_t& value, const std::string& help,
             std::size_t least = 1, std::size_t most = kMaxCount) {
    add(flag, "N", std::to_string(value), help,
        [&value, flag, least, most](const std::string& given) {
          if (!read_number(given, value) || value < least || value > most) {
            throw CLI::ValidationError(flag, "\"" + given + "\" is not a whole number from " +
                                                 std::to_string(least) + " to " +
                                                 std::to_string(most));
          }
        });
  }

  void seconds(const std::string& flag, std::uint64_t& milliseconds, const std::string& help) {
    add(flag, "S", std::to_string(milliseconds / 1000), help,
        [&milliseconds, flag](const std::string& given) {
          double seconds = 0;
          if (!read_number(given, seconds) || !(seconds >= 0.01 && seconds <= 1e6)) {
            throw CLI::ValidationError(
                flag, "\"" + given + "\" is not a number of seconds from 0.01 to 1000000");
          }
          milliseconds = static_cast<std::uint64_t>(std::llround(seconds * 1000));
        });
  }

  void radius(const std::string& flag, geometry::Length& steps, const std::string& help) {
    add(flag, "R", table::to_text(steps), help, [&steps, flag](const std::string& given) {
      double units = 0;
      if (!read_number(given, units) || !(units >= 0.0001 && units <= 10'000)) {
        throw CLI::ValidationError(flag, "\"" + given + "\" is not a radius from 0.0001 to 10000");
      }
      steps = static_cast<geometry::Length>(geometry::to_steps(units));
    });
  }

 private:
  static wire::Address read_address(const std::string& flag, const std::string& given) {
    if (const auto address = wire::parse_address(given)) return *address;
    throw CLI::ValidationError(flag, "\"" + given + "\" is not HOST:PORT, as in 127.0.0.1:7340");
  }

  static wire::Address read_public_address(const std::string& flag, const std::string& given) {
    const auto address = wire::parse_address(given);
    if (address && address->host != "0.0.0.0" && address->host != "::") return *address;
    throw CLI::ValidationError(
        flag, "\"" + given +
                  "\" is not a HOST:PORT that clients can reach, as in node-1.example.com:7340");
  }

  template <typename Number>
  static bool read_number(const std::string& text, Number& number) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    return error == std::errc{} && stop == end;
  }

  CLI::Option* add(const std::string& flag, const std::string& type, const std::string& preset,
                   const std::string& help, const std::function<void(const std::string&)>& take) {
    return app_.add_option_function<std::string>(flag, take, help)
        ->envname(variable_of(flag))
        ->type_name(type)
        ->default_str(preset)
        ->group(group_)
        ->take_last();
  }

  CLI::App& app_;
  std::string group_;
};

void declare_limits(CLI::App& app, net::ServerOptions& server) {
  Limits& limits = server.limits;
  Declare add(app, "Limits");
  add.count("--max-frame-bytes", limits.frame_bytes, "A message in either direction", 4 * kKibibyte,
            64 * kMebibyte);
  add.count("--max-hello-bytes", limits.hello_bytes, "A message before hello", 16, 64 * kKibibyte);
  add.count("--max-player-frame-bytes", limits.player_frame_bytes,
            "A message from a player or watcher", 256);
  add.count("--max-http-header-bytes", server.http_header_bytes, "The header of an HTTP request",
            256, 32 * kKibibyte);
  add.count("--max-text-bytes", limits.text_bytes, "A zone name, owner, tag or key", 32, 256);
  add.count("--max-note-bytes", limits.note_bytes, "A note", 0, 64 * kKibibyte);
  add.count("--max-command-chips", limits.chips_per_command, "Chips named in a command");
  add.count("--max-player-chips", limits.chips_per_player_command,
            "Chips named in a player's command");
  add.radius("--max-player-radius", limits.player_radius, "The radius of a player's chip");
  add.count("--max-table-chips", limits.chips_per_table, "Chips on a table");
  add.count("--max-crowd", limits.crowd, "Visible chips that one drop may meet");
  add.count("--max-zones", limits.zones_per_table, "Zones on a table", 1, kMaxZones);
  add.count("--max-shape-points", limits.points_per_shape, "Points of a polygon",
            geometry::kMinRingPoints);
  add.count("--max-table-points", limits.points_per_table, "Points of all polygons on a table",
            geometry::kMinRingPoints);
  add.count("--max-page-size", limits.page_size, "Entries in a page of a list");
  add.count("--max-tables", limits.tables, "Tables");
  add.count("--max-connections", limits.connections, "Connections on all ports");
  add.count("--max-subject-connections", limits.connections_per_subject,
            "Connections of one player or watcher");
  add.count("--max-requests-per-second", limits.requests_per_second,
            "Requests of one player or watcher");
  add.count("--max-request-burst", limits.request_burst,
            "Requests that one player or watcher may send at once");
  add.count("--max-request-work", limits.work_per_request,
            "Work of one request of a player or watcher");
  add.count("--max-work-per-second", limits.work_per_second, "Work of one player or watcher");
  add.count("--max-anonymous-work-per-second", limits.anonymous_work_per_second,
            "Work of all watchers that have no subject");
  add.count("--max-ordinary-chips", limits.ordinary_chips,
            "Chips that a player may hold and still use a table's reserve");
  add.count("--max-ordinary-value", limits.ordinary_value,
            "Value that a player may hold and still use a table's reserve", 1, kMaxValue);
  add.count("--max-buffered-bytes", limits.buffered_bytes,
            "Unread replies and unanswered requests of all players and watchers", 1, kMaxValue);
  add.count("--max-watches", limits.watches, "Watches on a connection");
  add.count("--max-requests-in-flight", limits.requests_in_flight,
            "Unanswered requests on a connection");
  add.count("--max-keys", limits.keys, "Remembered keys of a subject on a table");
  add.count("--max-history-bytes", limits.history_bytes,
            "Updates that a table keeps for its watchers");
  add.count("--max-uncommitted-bytes", limits.uncommitted_bytes,
            "Changes that a table applies during a commit");
  add.count("--journal-slack-bytes", limits.journal_slack_bytes,
            "How far a journal may outgrow twice its snapshot", 0);
  add.count("--max-snapshots", limits.snapshots_in_flight,
            "Snapshots of a table that are being sent", 2);
  add.count("--max-laps", limits.laps, "Times in a row that a watcher may fall off the history");
  add.count("--watch-milliseconds", limits.watch_milliseconds,
            "The least time between two turns of a table's watcher", 0, 10'000);
  add.count("--commit-milliseconds", limits.commit_milliseconds,
            "The least time between the starts of two commits", 0, 50);
  add.seconds("--hello-seconds", limits.hello_milliseconds, "Wait for a hello or an HTTP request");
  add.seconds("--silence-seconds", limits.silence_milliseconds, "Wait for any request");
  add.seconds("--write-seconds", limits.write_milliseconds,
              "Wait for a write that makes no progress");
  add.seconds("--key-seconds", limits.key_milliseconds, "How long a key is remembered");
  add.seconds("--idle-seconds", limits.idle_milliseconds,
              "How long an unused table stays in memory");
}

// These options have no variables, which would keep every server that inherited them from serving.
void declare_tasks(CLI::App& app, Options& options) {
  const std::array tasks{
      app.add_option_function<std::string>(
             "--backup", [&options](const std::string& copy) { options.backup = copy; },
             "Copy the store to a new file and exit; a server may be using it")
          ->type_name("COPY"),
      app.add_option_function<std::string>(
             "--copy-from", [&options](const std::string& file) { options.copy_from = file; },
             "Copy this SQLite store into the PostgreSQL store and exit")
          ->type_name("FILE"),
      app.add_flag("--new-epochs", options.starts_new_epochs,
                   "Give the tables of a restored PostgreSQL store new epochs and exit"),
      app.add_flag("--health-check", options.is_health_check,
                   "Ask the server with these options whether it is ready, and exit with 0 or 1")};
  for (std::size_t later = 1; later < tasks.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      tasks[later]->excludes(tasks[earlier]);
  }
}

// A summary, or a page with its zones, must always fit a frame. This makes room for plain zones,
// and codec/frame_fit.hpp refuses the polygons and rules for which none is left.
void check_frame_holds_zones(const Limits& limits) {
  const std::size_t needed =
      2 * (limits.zones_per_table + 2) * (kRowBytes + limits.text_bytes) + kMaxDenominations * 24;
  if (limits.frame_bytes >= needed) return;
  throw CLI::ValidationError("--max-frame-bytes", "must be at least " + std::to_string(needed) +
                                                      " to hold " +
                                                      std::to_string(limits.zones_per_table) +
                                                      " zones; raise it, or lower --max-zones");
}

void check_tls_pair(const net::ServerOptions& server) {
  if (server.tls_certificate.empty() == server.tls_key.empty()) return;
  throw server.tls_key.empty() ? CLI::ValidationError("--tls-cert", "needs --tls-key too")
                               : CLI::ValidationError("--tls-key", "needs --tls-cert too");
}

// The variable that holds the secret beats the one that names a file, which the Docker image always
// sets. An empty one is a slip, unless there is a file to fall back on.
void take_secret_variable(Options& options, std::span<const char* const> arguments) {
  const char* text = std::getenv(common::kSecretVariable);
  if (text == nullptr) return;
  if (!options.secret_file.empty() &&
      (*text == '\0' || is_on_command_line("--secret-file", arguments))) {
    return;
  }
  try {
    options.server.secrets = common::parse_secrets(text, common::kSecretVariable);
  } catch (const std::runtime_error& error) {
    throw CLI::ValidationError(error.what());
  }
  options.secret_file.clear();
}

}  // namespace

std::variant<Options, int> read_options(int argc, const char* const* argv) {
  Options options;
  options.server.listen = *wire::parse_address(wire::kDefaultAddress);
  options.server.http = wire::Address{"127.0.0.1", 7341};
  // With at least two threads, one table's longest command never holds up all the others.
  options.server.threads = std::max(2U, std::thread::hardware_concurrency());

  CLI::App app("Keeps tables of chips, and streams each change to game clients.", "baize-server");
  app.set_version_flag("--version", "baize-server " BAIZE_VERSION);
  app.footer(
      "Each option but those that exit is also a variable, which its flag overrides.\n"
      "BAIZE_SECRET can hold the secret itself, in place of BAIZE_SECRET_FILE.\n\n"
      "Example:\n  baize-server --listen 127.0.0.1:7340 --store tables.db");
  Declare add(app, "Options");
  add.address("--listen", options.server.listen, "Where clients connect; port 0 picks a free one");
  add.address_or_off("--http", options.server.http,
                     "Where the WebSocket, the inspector, /healthz, /readyz and /metrics are");
  add.optional_address("--metrics", options.server.metrics,
                       "A port of its own for /metrics, which then leaves --http");
  add.origins("--allowed-origins", options.server.allowed_origins,
              "Web pages that may connect, beside the server's own");
  add.text("--store", "FILE|memory|URL", options.store,
           "Where tables are kept; several nodes can share a postgresql:// URL");
  add.public_address("--advertise", options.server.advertise,
                     "Where other nodes send clients, if not to --listen");
  add.public_address_or_url("--advertise-http", options.server.advertise_http,
                            options.server.advertise_websocket_url,
                            "Where other nodes send WebSocket clients, if not to --http");
  add.seconds("--lease-seconds", options.lease_milliseconds,
              "How long a silent node keeps its tables");
  declare_tasks(app, options);
  add.text("--secret-file", "FILE", options.secret_file,
           "The secret that signs tokens; a missing file is made, and SIGHUP reads it again");
  add.flag("--allow-proxy-without-secret", options.server.allows_proxy_without_secret,
           "Let a proxy's clients in though there is no secret, each as a dealer");
  add.text("--tls-cert", "FILE", options.server.tls_certificate,
           "A PEM certificate chain, for TLS on all ports; SIGHUP reads it again");
  add.text("--tls-key", "FILE", options.server.tls_key, "The certificate's private key");
  add.count("--threads", options.server.threads, "Threads for connections and tables", 1, 256);
  add.text("--log-level", "LEVEL", options.log_level, "debug, info, warning or error");
  add.log_format("--log-format", options.log_format, "The form of the log's lines");
  declare_limits(app, options.server);

  const std::span<const char* const> arguments(argv, argv + argc);
  try {
    app.parse(argc, argv);
    take_secret_variable(options, arguments);
    check_frame_holds_zones(options.server.limits);
    check_tls_pair(options.server);
    if (options.lease_milliseconds < kShortestLease)
      throw CLI::ValidationError("--lease-seconds", "must be at least 0.5");
    const std::string& level = options.log_level;
    if (level != "debug" && level != "info" && level != "warning" && level != "error") {
      throw CLI::ValidationError("--log-level",
                                 "\"" + level + "\" is not debug, info, warning or error");
    }
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const std::string message = hide_passwords(name_source(error.what(), arguments), arguments);
    std::cerr << "baize-server: " << wire::printable(message) << "; see baize-server --help\n";
    return kWrongUsage;
  }
  return options;
}

}  // namespace baize
