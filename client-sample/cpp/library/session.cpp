#include "baize/client/session.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "baize/client/requests.hpp"
#include "baize/wire/framing.hpp"
#include "baize/wire/text.hpp"
#include "credentials.hpp"
#include "exclusive.hpp"
#include "inspect.hpp"
#include "nodes.hpp"
#include "pipeline.hpp"
#include "timing.hpp"
#include "watches.hpp"

namespace baize::client {
namespace {

using detail::after;
using detail::glance;
using detail::in_words;
using detail::kAtOnce;
using detail::Node;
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
  check(options.failover_timeout, "failover_timeout");
  check(options.shortest_pause, "shortest_pause");
  check(options.longest_pause, "longest_pause");
  return options;
}

v1::Refusal unavailable(std::string message) {
  return refusal(v1::CODE_UNAVAILABLE, std::move(message), true);
}

}  // namespace

// The lives of the connections. Requests are the pipeline's business, and mirrors the watches'.
class Session::Core {
 public:
  Core(const Options& options, Random random, const std::vector<std::string>& addresses)
      : options_(checked(options)), random_(std::move(random)), nodes_(addresses, random_) {}

  void advance(Time now) {
    const detail::Exclusive exclusive(advancing_);
    now_ = now;
    // First, so that a request sent by a slow handler is not timed from before that handler ran.
    pipeline_.start_timeouts(now);
    deliver();
    // Handlers can end connections, but none is added or erased until the loop is over.
    for (const auto& connection : connections_) serve(*connection);
    std::erase_if(connections_, [](const auto& connection) { return connection->number == 0; });
    if (now >= dial_at_) dial_any();
    pipeline_.expire(now);
    deliver();
    pipeline_.write(now);
    for (const auto& node : nodes_) {
      if (std::exchange(node->is_wanted, false) && !node->is_open) dial(*node);
    }
    has_news_ = false;
  }

  [[nodiscard]] Time next_advance() const {
    if (abandoned_) return kNever;
    if (has_news_ || !notices_.empty()) return kAtOnce;
    Time next = std::min(dial_at_, pipeline_.next_work());
    for (const auto& connection : connections_) {
      if (connection->number == 0) continue;
      next = std::min(next, due(*connection));
      if (connection->is_welcomed) next = std::min(next, connection->credentials.next_renewal());
    }
    return next;
  }

  void shut(v1::Refusal reason) {
    if (state_ == ConnectionState::kClosed) return;
    reason.set_retryable(false);
    for (const auto& connection : connections_) {
      if (connection->number != 0) drop(*connection);
    }
    dial_at_ = kNever;
    pipeline_.close(reason);
    enter(ConnectionState::kClosed, std::move(reason));
  }

 private:
  friend class Session;

  // What is forgotten when a connection ends.
  struct Connection {
    // 0 once it has ended.
    std::uint64_t number;
    Node& node;
    detail::Credentials credentials;
    // When to give up the attempt, to ping, or to give up on the ping.
    Time timer;
    Time heard_at{};
    bool just_opened = false;
    bool is_welcomed = false;
    // How long the ping that is out may take, if one is.
    std::optional<Duration> pinged{};
    std::optional<v1::Refusal> lost{};
    std::string input{};
    std::size_t input_read = 0;
    bool input_grew = false;
    std::uint32_t frame_bytes = 0;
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

  Connection* find(std::uint64_t number) {
    for (const auto& connection : connections_) {
      if (number != 0 && connection->number == number) return connection.get();
    }
    return nullptr;
  }

  // For the driver's reports.
  Connection* report_on(std::uint64_t number) {
    Connection* connection = find(number);
    has_news_ |= connection != nullptr;
    return connection;
  }

  void serve(Connection& connection) {
    const auto is_open = [&connection] { return connection.number != 0; };
    if (is_open() && std::exchange(connection.just_opened, false)) greet(connection);
    while (is_open() && read_frame(connection)) deliver();
    if (is_open() && connection.lost) lose(connection, *connection.lost);
    if (is_open() && now_ >= due(connection)) on_timer(connection);
    if (is_open() && connection.is_welcomed) renew(connection);
  }

  [[nodiscard]] bool may_dial() const {
    return ever_connected_ || options_.retry_first_connection || !nodes_.has_dialled_all();
  }

  // While no node is connected. One that is slow to answer does not hold up the next.
  void dial_any() {
    Node* node = may_dial() ? nodes_.next_to_dial() : nullptr;
    dial_at_ = node != nullptr && nodes_.count() > 1 ? after(now_, glance(options_)) : kNever;
    if (node != nullptr) dial(*node);
  }

  void dial(Node& node) {
    if (state_ == ConnectionState::kClosed) return;
    node.is_open = node.was_dialled = true;
    connections_.push_back(std::make_unique<Connection>(
        Connection{++attempts_, node, {options_, token_}, after(now_, options_.connect_timeout)}));
    wanted_.push_back({attempts_, node.address});
    if (attempts_ == 1 || state_ == ConnectionState::kWaiting) enter(ConnectionState::kConnecting);
  }

  // A node that was given up in haste may only have been far away, or busy with a large request.
  [[nodiscard]] bool is_dispensable(const Node& node) const {
    return !node.was_silent && nodes_.count() > 1;
  }

  [[nodiscard]] Time due(const Connection& connection) const {
    const Node& node = connection.node;
    if (node.owed == 0 || connection.pinged || !is_dispensable(node)) return connection.timer;
    return std::min(connection.timer,
                    after(std::max(connection.heard_at, node.owed_since), glance(options_)));
  }

  void on_timer(Connection& connection) {
    if (!connection.is_welcomed) {
      lose(connection,
           unavailable("the server did not answer within " + in_words(options_.connect_timeout)));
    } else if (connection.pinged) {
      connection.node.was_silent = true;
      lose(connection,
           unavailable("the server did not answer a ping within " + in_words(*connection.pinged)));
    } else {
      wire::append_frame(connection.node.output, ping());
      connection.pinged =
          std::min(options_.ping_timeout,
                   is_dispensable(connection.node) ? options_.failover_timeout : kForever);
      connection.timer = after(now_, *connection.pinged);
    }
  }

  // The callback that gave the token may have closed the client.
  bool may_send(const std::string& token) {
    if (!wire::is_utf8(token)) shut(refusal(v1::CODE_BAD_TOKEN, "the token is not UTF-8 text"));
    return state_ != ConnectionState::kClosed;
  }

  // Requests wait for the welcome. By then the server has closed this client's older connections,
  // so no earlier copy of a command can be applied after the refusal of a later one.
  void greet(Connection& connection) {
    std::string token;
    try {
      token = connection.credentials.for_hello();
    } catch (...) {
      if (state_ != ConnectionState::kClosed)
        lose(connection, unavailable("fresh_token threw an exception"));
      throw;
    }
    if (!may_send(token)) return;
    v1::Request hello;
    hello.mutable_hello()->set_token(std::move(token));
    hello.mutable_hello()->set_client(pipeline_.name());
    hello.mutable_hello()->set_version(wire::kProtocolVersion);
    wire::append_frame(connection.node.output, hello);
    connection.timer = after(now_, options_.connect_timeout);
  }

  void renew(Connection& connection) {
    std::optional<std::string> token = connection.credentials.for_renewal(now_);
    if (!token || !may_send(*token)) return;
    v1::Request request;
    request.set_id(kRenewalId);
    request.mutable_renew()->set_token(std::move(*token));
    wire::append_frame(connection.node.output, request);
  }

  void on_renewal_reply(Connection& connection, const v1::Reply& reply) {
    if (reply.has_welcome()) {
      welcome_ = reply.welcome();
      connection.credentials.welcomed(welcome_, now_);
    } else if (reply.refusal().retryable()) {
      connection.credentials.offer_again(after(now_, detail::pause(options_, 1, random_)));
    } else if (reply.refusal().code() != v1::CODE_TOKEN_EXPIRED) {
      // A hello takes what a renewal cannot, such as another role, or else says what is wrong.
      v1::Refusal reason = reply.refusal();
      reason.set_retryable(true);
      lose(connection, std::move(reason));
    }
  }

  void lose(Connection& connection, v1::Refusal reason) {
    // No other client has this one's name: a hello of an attempt that it gave up has come late.
    if (reason.code() == v1::CODE_SUPERSEDED || connection.credentials.may_mend(reason.code())) {
      reason.set_retryable(true);
    }
    if (!reason.retryable() || (wanted_.size() == 1 && !may_dial())) {
      shut(std::move(reason));
      return;
    }
    Node& node = connection.node;
    drop(connection);
    pipeline_.disconnected(node, reason, now_);
    if (nodes_.any_connected() != nullptr) {
      node.is_gone = !connection.is_welcomed && !node.is_seed;
      return;
    }
    // The pause grows once each node has had its turn.
    const auto rounds = static_cast<unsigned>(failures_++ / nodes_.count());
    dial_at_ = after(now_, detail::pause(options_, rounds + 1, random_));
    enter(ConnectionState::kWaiting, std::move(reason));
    if (!wanted_.empty()) enter(ConnectionState::kConnecting);
  }

  void drop(Connection& connection) {
    std::erase_if(wanted_, [&](const Wanted& one) { return one.number == connection.number; });
    connection.number = 0;
    connection.node.is_open = false;
    watches_.disconnected(connection.node);
  }

  void heard(Connection& connection) {
    connection.pinged.reset();
    connection.heard_at = now_;
    connection.timer = after(now_, options_.ping_interval);
  }

  bool read_frame(Connection& connection) {
    const bool welcomed = connection.is_welcomed;
    // Part of a frame counts too: a large one can be long on its way.
    if (std::exchange(connection.input_grew, false) && welcomed) heard(connection);

    const wire::Frame frame =
        wire::peek_frame(std::string_view(connection.input).substr(connection.input_read),
                         std::max<std::size_t>(kWelcomeBytes, connection.frame_bytes));
    if (frame.status == wire::Frame::Status::kIncomplete) {
      connection.input.erase(0, std::exchange(connection.input_read, 0));
      return false;
    }
    v1::ServerMessage message;
    if (frame.status != wire::Frame::Status::kComplete ||
        !message.ParseFromArray(frame.message.data(), static_cast<int>(frame.message.size()))) {
      lose(connection, refusal(v1::CODE_MALFORMED_FRAME,
                               "the server sent something that is not the Baize protocol", true));
      return false;
    }
    connection.input_read += frame.consumed;

    if (message.has_goodbye()) {
      lose(connection, message.goodbye());
    } else if (welcomed) {
      on_message(connection, message);
    } else if (message.has_reply()) {
      on_hello_reply(connection, message.reply());
    }
    return true;
  }

  void on_hello_reply(Connection& connection, const v1::Reply& reply) {
    if (reply.has_refusal()) {
      lose(connection, reply.refusal());
    } else if (reply.has_welcome()) {
      welcome_ = reply.welcome();
      ever_connected_ = connection.is_welcomed = true;
      connection.frame_bytes = welcome_.limits().frame_bytes();
      dial_at_ = kNever;
      heard(connection);
      connection.credentials.welcomed(welcome_, now_);
      pipeline_.connected(connection.node, welcome_);
      if (state_ != ConnectionState::kConnected) enter(ConnectionState::kConnected);
    }
  }

  void on_message(Connection& connection, v1::ServerMessage& message) {
    // A server that only welcomes and hangs up does not end the back-off.
    failures_ = 0;
    switch (message.body_case()) {
      case v1::ServerMessage::kReply:
        if (message.reply().id() == kOwnId) return;
        if (message.reply().id() == kRenewalId)
          return on_renewal_reply(connection, message.reply());
        return pipeline_.on_reply(connection.node, std::move(*message.mutable_reply()), now_);
      case v1::ServerMessage::kUpdate:
        return watches_.on_message(connection.node, message.update());
      case v1::ServerMessage::kSnapshot:
        return watches_.on_message(connection.node, message.snapshot());
      case v1::ServerMessage::kCaughtUp:
        return watches_.on_message(connection.node, message.caught_up());
      case v1::ServerMessage::kWatchEnded:
        return watches_.on_message(connection.node, message.watch_ended(), now_);
      case v1::ServerMessage::kPing:
        wire::append_frame(connection.node.output, ping());
        return;
      case v1::ServerMessage::kGoodbye:
      case v1::ServerMessage::BODY_NOT_SET:
        return;
    }
  }

  const Options options_;
  const Random random_;
  std::string token_ = options_.token;
  detail::Nodes nodes_;
  detail::Pipeline pipeline_{options_, random_, nodes_};
  detail::Watches watches_{pipeline_};

  ConnectionState state_ = ConnectionState::kConnecting;
  std::vector<std::unique_ptr<Connection>> connections_;
  // Those of them that have not ended.
  std::vector<Wanted> wanted_;
  // The driver has reported something since the last `advance`.
  bool has_news_ = false;
  v1::Welcome welcome_;
  Time now_{};
  Time dial_at_ = kAtOnce;
  std::uint64_t attempts_ = 0;
  unsigned failures_ = 0;
  bool ever_connected_ = false;

  ConnectionHandler on_connection_;
  std::deque<Notice> notices_;
  bool advancing_ = false;
  bool abandoned_ = false;
};

Session::Session(const Options& options, Random random, const std::vector<std::string>& addresses)
    : core_(std::make_unique<Core>(options, std::move(random), addresses)) {}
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

void Session::set_token(std::string token) {
  core_->token_ = std::move(token);
  for (const auto& connection : core_->connections_) connection->credentials.token_changed();
}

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

void Session::opened(std::uint64_t connection) {
  if (Core::Connection* found = core_->report_on(connection)) found->just_opened = true;
}

void Session::received(std::uint64_t connection, std::string_view bytes) {
  Core::Connection* found = bytes.empty() ? nullptr : core_->report_on(connection);
  if (found == nullptr) return;
  found->input += bytes;
  found->input_grew = true;
}

void Session::closed(std::uint64_t connection, std::string reason, std::string field) {
  Core::Connection* found = core_->report_on(connection);
  if (found == nullptr) return;
  found->lost = unavailable(std::move(reason));
  found->lost->set_field(std::move(field));
}

void Session::take_output(std::uint64_t connection, std::string& bytes) {
  bytes.clear();
  if (Core::Connection* found = core_->find(connection)) bytes.swap(found->node.output);
}

const std::vector<Session::Wanted>& Session::wanted_connections() const { return core_->wanted_; }

std::uint64_t Session::wanted_connection() const {
  return core_->wanted_.empty() ? 0 : core_->wanted_.front().number;
}

void Session::opened() { opened(wanted_connection()); }
void Session::received(std::string_view bytes) { received(wanted_connection(), bytes); }
void Session::take_output(std::string& bytes) { take_output(wanted_connection(), bytes); }

void Session::closed(std::string reason, std::string field) {
  closed(wanted_connection(), std::move(reason), std::move(field));
}

void Session::advance(Time now) { core_->advance(now); }

Time Session::next_advance() const { return core_->next_advance(); }

}  // namespace baize::client
