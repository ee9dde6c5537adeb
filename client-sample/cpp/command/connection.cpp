#include "command/connection.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "command/access.hpp"
#include "command/process.hpp"
#include "command/refusals.hpp"

namespace baize::command {
namespace {

using namespace std::chrono_literals;

// Long enough for a server to restart, and so to settle a command that was in flight.
constexpr auto kPatience = 3s;
constexpr auto kTick = 50ms;

client::Options client_options(const Arguments& arguments) {
  client::Options options;
  options.retry_first_connection = false;
  options.connect_timeout = 5s;
  options.longest_pause = 500ms;
  add_access(arguments, options);
  return options;
}

}  // namespace

Connection::Connection(const Arguments& arguments)
    : arguments_(arguments), address_(arguments.at("--server").bytes()) {}

client::Client& Connection::client() {
  if (client_) return *client_;
  try {
    client_.emplace(address_, client_options(arguments_));
  } catch (const std::invalid_argument& error) {
    throw Failure(fmt::format("{}; check --tls-ca", error.what()));
  }
  client_->on_connection([this](client::ConnectionState state, const v1::Refusal& reason) {
    note_state(state, reason);
  });
  return *client_;
}

bool Connection::connect() {
  wait([this] { return ever_connected_ || lost_at_; });
  return ever_connected_;
}

v1::Reply Connection::call(const v1::Request& request) {
  client::Result result = attempt(request);
  if (!result.accepted()) throw failure_of(request, result);
  return std::move(result.reply);
}

const v1::Limits& Connection::limits() {
  if (!connect()) throw Failure(explain(loss_));
  return client().welcome().limits();
}

Failure Connection::failure_of(const v1::Request& request, const client::Result& result) const {
  std::string message = explain(result.refusal());
  if (result.outcome == client::Outcome::kUnknown) {
    message += request.has_key()
                   ? "; the change may have been made, so run it again with the same --key"
                   : "; the change may have been made, so look before you run it again";
  }
  return Failure(message);
}

void Connection::call_paged(const v1::Request& request, const client::PageHandler& on_page) {
  std::optional<client::Result> result;
  client().send_paged(request, on_page, [&result](const client::Result& end) { result = end; });
  wait([&result] { return result.has_value(); });
  if (!result.value().accepted()) throw Failure(explain(result->refusal()));
}

client::Result Connection::attempt(v1::Request request) {
  std::optional<client::Result> result;
  client().send(std::move(request), [&result](const client::Result& end) { result = end; });
  wait([&result] { return result.has_value(); });
  return std::move(result).value();
}

std::string Connection::explain(const v1::Refusal& refusal) const {
  const v1::Code code = refusal.code();
  const bool from_loss = lost_at_ && (code == loss_.code() || code == v1::CODE_UNAVAILABLE ||
                                      code == v1::CODE_OUTCOME_UNKNOWN);
  if (!from_loss) return in_users_terms(refusal, arguments_);
  std::string reason = bare_message(loss_);
  if (loss_.field().ends_with(".token")) reason.insert(0, "the token ");
  if (address_.find(',') != std::string::npos) {
    reason = fmt::format("no node of {} will serve: {}", address_, reason);
  } else if (reason.find(address_) == std::string::npos) {
    reason =
        fmt::format("{} {}: {}", ever_connected_ ? "lost the connection to" : "cannot connect to",
                    address_, reason);
  }
  const std::string advice = advice_on_access(loss_, arguments_, ever_connected_);
  return advice.empty() ? reason : fmt::format("{}; {}", reason, advice);
}

void Connection::wait(const std::function<bool()>& done) {
  std::optional<Clock::time_point> stopped_at;
  while (!client().run_until(done, kTick)) {
    if (!stopped_at && stop_requested()) stopped_at = Clock::now();
    const std::optional<Clock::time_point> since = stopped_at ? stopped_at : lost_at_;
    if (since && Clock::now() - *since > kPatience) client().close();
  }
}

client::Client Connection::another_client(const client::EventLoop& loop) const {
  return {loop, address_, client_options(arguments_)};
}

void Connection::note_state(client::ConnectionState state, const v1::Refusal& reason) {
  if (state == client::ConnectionState::kConnected) {
    if (reporting_ && lost_at_) tell(fmt::format("connected to {} again", address_));
    ever_connected_ = true;
    lost_at_.reset();
  } else if (state != client::ConnectionState::kConnecting && !lost_at_) {
    lost_at_ = Clock::now();
    loss_ = reason;
    if (reporting_ && state == client::ConnectionState::kWaiting) {
      tell(explain(reason) + "; trying again until it is back");
    }
  } else if (state == client::ConnectionState::kClosed && reason.code() != v1::CODE_UNAVAILABLE) {
    // The server is back, and will not have this client.
    loss_ = reason;
  }
}

}  // namespace baize::command
