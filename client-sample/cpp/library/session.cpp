#include "baize/client/session.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include "baize/client/requests.hpp"
#include "baize/wire/framing.hpp"
#include "baize/wire/text.hpp"
#include "credentials.hpp"
#include "exclusive.hpp"
#include "inspect.hpp"
#include "pipeline.hpp"
#include "timing.hpp"
#include "watches.hpp"

namespace baize::client {
namespace {

using detail::after;
using detail::in_words;
using detail::kAtOnce;
using detail::refusal;

// The largest frame to accept until the server has stated its limit.
constexpr std::size_t kWelcomeBytes = std::size_t{64} * 1024;
// Of the hello and the pings. The pipeline's ids start at 1.
constexpr std::uint64_t kOwnId = 0;
// Of renewals: the largest id there is.
constexpr std::uint64_t kRenewalId = (std::uint64_t{1} << 53U) - 1;

const Options& checked(const Options& options) {
  const auto check = [](Duration value, const char* name) {
    if (value <= Duration::zero()) {
      throw std::invalid_argument(std::string(name) + " must be positive");
    }
  };
  check(options.request_timeout, "request_timeout");
  check(options.connect_timeout, "connect_timeout");
  check(options.ping_interval, "ping_interval");
  check(options.ping_timeout, "ping_timeout");
  check(options.shortest_pause, "shortest_pause");
  check(options.longest_pause, "longest_pause");
  return options;
}

v1::Refusal unavailable(std::string message) {
  return refusal(v1::CODE_UNAVAILABLE, std::move(message), true);
}

}  // namespace

// The life of the connection. Requests are the pipeline's business, and mirrors the watches'.
class Session::Core {
 public:
  Core(const Options& options, Random random)
      : options_(checked(options)), random_(std::move(random)), pipeline_(options_, random_) {}

  void advance(Time now) {
    const detail::Exclusive exclusive(advancing_);
    now_ = now;
    // First, so that a request sent by a slow handler is not timed from before that handler ran.
    pipeline_.start_timeouts(now);
    deliver();
    if (std::exchange(connection_.just_opened, false)) greet();
    while (read_frame()) deliver();
    if (connection_.lost) lose(*connection_.lost);
    if (now >= timer_) on_timer();
    if (state_ == ConnectionState::kConnected) renew();
    pipeline_.expire(now);
    deliver();
    pipeline_.write(connection_.output, now);
    connection_.news = false;
  }

  [[nodiscard]] Time next_advance() const {
    if (abandoned_) return kNever;
    if (connection_.news || !notices_.empty()) return kAtOnce;
    const Time renewal =
        state_ == ConnectionState::kConnected ? credentials_.next_renewal() : kNever;
    return std::min({timer_, renewal, pipeline_.next_work(connection_.output)});
  }

  void shut(v1::Refusal reason) {
    if (state_ == ConnectionState::kClosed) return;
    reason.set_retryable(false);
    connection_ = {};
    timer_ = kNever;
    watches_.disconnected();
    pipeline_.close(reason);
    enter(ConnectionState::kClosed, std::move(reason));
  }

 private:
  friend class Session;

  // What is forgotten when a connection ends.
  struct Connection {
    // 0 if there is none.
    std::uint64_t number = 0;
    // The driver has reported something since the last `advance`.
    bool news = false;
    bool just_opened = false;
    bool pinged = false;
    std::optional<v1::Refusal> lost;
    std::string input;
    std::size_t input_read = 0;
    bool input_grew = false;
    std::string output;
  };

  struct Notice {
    ConnectionState state;
    v1::Refusal reason;
  };

  void enter(ConnectionState state, v1::Refusal reason = {}) {
    state_ = state;
    notices_.push_back({state, std::move(reason)});
  }

  // Leaves the results that handlers add for the next time, so that a handler which sends again
  // whatever happens cannot hold the loop.
  void deliver() {
    while (!notices_.empty() && !abandoned_) {
      const Notice notice = std::move(notices_.front());
      notices_.pop_front();
      // A copy, since the handler may replace itself.
      const ConnectionHandler handler = on_connection_;
      if (handler) handler(notice.state, notice.reason);
    }
    for (std::size_t left = pipeline_.results(); left > 0 && !abandoned_; --left) {
      pipeline_.deliver_result();
    }
  }

  void on_timer() {
    if (connection_.number == 0) {
      connection_.number = ++attempts_;
      timer_ = after(now_, options_.connect_timeout);
      enter(ConnectionState::kConnecting);
    } else if (state_ == ConnectionState::kConnecting) {
      lose(unavailable("the server did not answer within " + in_words(options_.connect_timeout)));
    } else if (connection_.pinged) {
      lose(unavailable("the server did not answer a ping within " +
                       in_words(options_.ping_timeout)));
    } else {
      wire::append_frame(connection_.output, ping());
      connection_.pinged = true;
      timer_ = after(now_, options_.ping_timeout);
    }
  }

  // The callback that gave the token may have closed the client.
  bool may_send(const std::string& token) {
    if (!wire::is_utf8(token)) shut(refusal(v1::CODE_BAD_TOKEN, "the token is not UTF-8 text"));
    return state_ != ConnectionState::kClosed;
  }

  // Requests wait for the welcome. By then the server has closed this client's older connections,
  // so no earlier copy of a command can be applied after the refusal of a later one.
  void greet() {
    std::string token;
    try {
      token = credentials_.for_hello();
    } catch (...) {
      if (state_ != ConnectionState::kClosed) lose(unavailable("fresh_token threw an exception"));
      throw;
    }
    if (!may_send(token)) return;
    v1::Request hello;
    hello.mutable_hello()->set_token(std::move(token));
    hello.mutable_hello()->set_client(pipeline_.name());
    hello.mutable_hello()->set_version(wire::kProtocolVersion);
    wire::append_frame(connection_.output, hello);
    timer_ = after(now_, options_.connect_timeout);
  }

  void renew() {
    std::optional<std::string> token = credentials_.for_renewal(now_);
    if (!token || !may_send(*token)) return;
    v1::Request request;
    request.set_id(kRenewalId);
    request.mutable_renew()->set_token(std::move(*token));
    wire::append_frame(connection_.output, request);
  }

  void on_renewal_reply(const v1::Reply& reply) {
    if (reply.has_welcome()) {
      welcome_ = reply.welcome();
      credentials_.welcomed(welcome_, now_);
    } else if (reply.refusal().retryable()) {
      credentials_.offer_again(after(now_, detail::pause(options_, 1, random_)));
    } else if (reply.refusal().code() != v1::CODE_TOKEN_EXPIRED) {
      // A hello takes what a renewal cannot, such as another role, or else says what is wrong.
      v1::Refusal reason = reply.refusal();
      reason.set_retryable(true);
      lose(std::move(reason));
    }
  }

  void lose(v1::Refusal reason) {
    // No other client has this one's name: a hello of an attempt that it gave up has come late.
    if (reason.code() == v1::CODE_SUPERSEDED || credentials_.may_mend(reason.code())) {
      reason.set_retryable(true);
    }
    if (!reason.retryable() || !(ever_connected_ || options_.retry_first_connection)) {
      shut(std::move(reason));
      return;
    }
    connection_ = {};
    pipeline_.disconnected(reason);
    watches_.disconnected();
    timer_ = after(now_, detail::pause(options_, ++failures_, random_));
    enter(ConnectionState::kWaiting, std::move(reason));
  }

  void heard() {
    connection_.pinged = false;
    timer_ = after(now_, options_.ping_interval);
  }

  bool read_frame() {
    const bool welcomed = state_ == ConnectionState::kConnected;
    // Part of a frame counts too: a large one can be long on its way.
    if (std::exchange(connection_.input_grew, false) && welcomed) heard();

    const wire::Frame frame = wire::peek_frame(
        std::string_view(connection_.input).substr(connection_.input_read),
        std::max<std::size_t>(kWelcomeBytes, welcomed ? welcome_.limits().frame_bytes() : 0));
    if (frame.status == wire::Frame::Status::kIncomplete) {
      connection_.input.erase(0, std::exchange(connection_.input_read, 0));
      return false;
    }
    v1::ServerMessage message;
    if (frame.status != wire::Frame::Status::kComplete ||
        !message.ParseFromArray(frame.message.data(), static_cast<int>(frame.message.size()))) {
      lose(refusal(v1::CODE_MALFORMED_FRAME,
                   "the server sent something that is not the Baize protocol", true));
      return false;
    }
    connection_.input_read += frame.consumed;

    if (message.has_goodbye()) {
      lose(message.goodbye());
    } else if (welcomed) {
      on_message(message);
    } else if (message.has_reply()) {
      on_hello_reply(message.reply());
    }
    return true;
  }

  void on_hello_reply(const v1::Reply& reply) {
    if (reply.has_refusal()) {
      lose(reply.refusal());
    } else if (reply.has_welcome()) {
      welcome_ = reply.welcome();
      ever_connected_ = true;
      heard();
      credentials_.welcomed(welcome_, now_);
      pipeline_.connected(welcome_);
      enter(ConnectionState::kConnected);
    }
  }

  void on_message(v1::ServerMessage& message) {
    // A server that only welcomes and hangs up does not end the back-off.
    failures_ = 0;
    switch (message.body_case()) {
      case v1::ServerMessage::kReply:
        if (message.reply().id() == kOwnId) return;
        if (message.reply().id() == kRenewalId) return on_renewal_reply(message.reply());
        return pipeline_.on_reply(std::move(*message.mutable_reply()), now_);
      case v1::ServerMessage::kUpdate:
        return watches_.on_message(message.update());
      case v1::ServerMessage::kSnapshot:
        return watches_.on_message(message.snapshot());
      case v1::ServerMessage::kCaughtUp:
        return watches_.on_message(message.caught_up());
      case v1::ServerMessage::kWatchEnded:
        return watches_.on_message(message.watch_ended(), now_);
      case v1::ServerMessage::kPing:
        wire::append_frame(connection_.output, ping());
        return;
      case v1::ServerMessage::kGoodbye:
      case v1::ServerMessage::BODY_NOT_SET:
        return;
    }
  }

  const Options options_;
  const Random random_;
  detail::Credentials credentials_{options_};
  detail::Pipeline pipeline_;
  detail::Watches watches_{pipeline_};

  ConnectionState state_ = ConnectionState::kConnecting;
  Connection connection_;
  v1::Welcome welcome_;
  Time now_{};
  // When to connect, to give up an attempt, to ping, or to give up on the ping.
  Time timer_ = kAtOnce;
  std::uint64_t attempts_ = 0;
  unsigned failures_ = 0;
  bool ever_connected_ = false;

  ConnectionHandler on_connection_;
  std::deque<Notice> notices_;
  bool advancing_ = false;
  bool abandoned_ = false;
};

Session::Session(const Options& options, Random random)
    : core_(std::make_unique<Core>(options, std::move(random))) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

void Session::send(v1::Request request, ResultHandler on_result) {
  if (detail::is_subscription(request) || request.has_hello() || request.has_renew()) {
    core_->pipeline_.refuse(refusal(v1::CODE_INVALID_ARGUMENT,
                                    "the client sends hello, renew, watch and unwatch by itself"),
                            std::move(on_result));
  } else {
    core_->pipeline_.add(std::move(request), std::move(on_result));
  }
}

std::shared_ptr<const Mirror> Session::watch(const std::string& table, WatchHandlers handlers,
                                             WatchOptions options) {
  return core_->watches_.watch(table, std::move(handlers), options);
}

void Session::unwatch(const std::string& table) { core_->watches_.unwatch(table); }

void Session::set_token(std::string token) { core_->credentials_.set(std::move(token)); }

void Session::on_connection(ConnectionHandler handler) {
  core_->on_connection_ = std::move(handler);
}

void Session::close() { core_->shut(refusal(v1::CODE_UNAVAILABLE, "the client was closed")); }

void Session::abandon() {
  close();
  core_->abandoned_ = true;
}

ConnectionState Session::state() const { return core_->state_; }
const v1::Welcome& Session::welcome() const { return core_->welcome_; }
std::size_t Session::unfinished() const { return core_->pipeline_.unfinished(); }

void Session::opened() {
  Core::Connection& connection = core_->connection_;
  if (connection.number == 0) return;
  connection.news = connection.just_opened = true;
}

void Session::received(std::string_view bytes) {
  Core::Connection& connection = core_->connection_;
  if (connection.number == 0 || bytes.empty()) return;
  connection.input += bytes;
  connection.news = connection.input_grew = true;
}

void Session::closed(std::string reason, std::string field) {
  Core::Connection& connection = core_->connection_;
  if (connection.number == 0) return;
  connection.lost = unavailable(std::move(reason));
  connection.lost->set_field(std::move(field));
  connection.news = true;
}

void Session::advance(Time now) { core_->advance(now); }

std::uint64_t Session::wanted_connection() const { return core_->connection_.number; }

void Session::take_output(std::string& bytes) {
  bytes.clear();
  bytes.swap(core_->connection_.output);
}

Time Session::next_advance() const { return core_->next_advance(); }

}  // namespace baize::client
