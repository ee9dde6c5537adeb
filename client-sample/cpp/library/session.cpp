#include "baize/client/session.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <stdexcept>
#include <utility>

#include "connection.hpp"
#include "exclusive.hpp"
#include "inspect.hpp"
#include "nodes.hpp"
#include "pipeline.hpp"
#include "timing.hpp"
#include "watches.hpp"

namespace baize::client {
namespace {

using detail::after;
using detail::Connection;
using detail::kAtOnce;
using detail::Node;
using detail::refusal;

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

}  // namespace

// Decides which connections there are, and keeps the client's state. Requests are the pipeline's
// business, and mirrors are that of the watches.
class Session::Core : private Connection::Listener {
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
    for (const auto& connection : connections_) {
      connection->greet(now);
      while (connection->read_frame(now)) deliver();
      connection->run_timers(now);
    }
    std::erase_if(connections_, [](const auto& connection) { return connection->has_ended(); });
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
    for (const auto& connection : connections_) next = std::min(next, connection->next_timer());
    return next;
  }

  void set_token(std::string token) {
    if (token == token_) return;
    token_ = std::move(token);
    for (const auto& connection : connections_) connection->token_changed();
    if (!std::exchange(awaits_token_, false)) return;
    pipeline_.reopen();
    for (const auto& node : nodes_) node->was_dialled = false;
    dial_after_pause();
    enter(ConnectionState::kWaiting, detail::unavailable("it is about to try a new token"));
  }

  void shut(v1::Refusal reason) {
    awaits_token_ = reason.code() == v1::CODE_BAD_TOKEN || reason.code() == v1::CODE_TOKEN_EXPIRED;
    if (state_ == ConnectionState::kClosed) return;
    reason.set_retryable(false);
    for (const auto& connection : connections_) {
      if (!connection->has_ended()) drop(*connection);
    }
    dial_at_ = kNever;
    pipeline_.close(reason);
    enter(ConnectionState::kClosed, std::move(reason));
  }

 private:
  friend class Session;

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
      if (connection->number() == number && !connection->has_ended()) return connection.get();
    }
    return nullptr;
  }

  // For the driver's reports.
  Connection* report_on(std::uint64_t number) {
    Connection* connection = find(number);
    has_news_ |= connection != nullptr;
    return connection;
  }

  [[nodiscard]] bool may_dial() const {
    return ever_connected_ || options_.retry_first_connection || !nodes_.has_dialled_all();
  }

  // While no node is connected. One that is slow to answer does not hold up the next.
  void dial_any() {
    Node* node = may_dial() ? nodes_.next_to_dial() : nullptr;
    const bool has_others = node != nullptr && nodes_.count() > 1;
    dial_at_ = has_others ? after(now_, detail::patience(options_)) : kNever;
    if (node != nullptr) dial(*node);
  }

  // The pause grows once each node has had its turn.
  void dial_after_pause() {
    const auto rounds = static_cast<unsigned>(failures_++ / nodes_.count());
    dial_at_ = after(now_, detail::pause(options_, rounds + 1, random_));
  }

  void dial(Node& node) {
    if (state_ == ConnectionState::kClosed) return;
    node.is_open = node.was_dialled = true;
    connections_.push_back(std::make_unique<Connection>(++attempts_, node, shared_, now_));
    wanted_.push_back({attempts_, node.address});
    if (attempts_ == 1 || state_ == ConnectionState::kWaiting) enter(ConnectionState::kConnecting);
  }

  void drop(Connection& connection) {
    std::erase_if(wanted_, [&](const Wanted& one) { return one.number == connection.number(); });
    connection.end();
    connection.node().is_open = false;
    watches_.disconnected(connection.node());
  }

  void on_welcome(Connection& connection, const v1::Welcome& welcome) override {
    welcome_ = welcome;
    const bool is_renewal = connection.node().limits.has_value();
    if (is_renewal) return;
    ever_connected_ = true;
    dial_at_ = kNever;
    pipeline_.connected(connection.node(), welcome_);
    if (state_ != ConnectionState::kConnected) enter(ConnectionState::kConnected);
  }

  void on_message(Connection& connection, v1::ServerMessage& message) override {
    Node& node = connection.node();
    if (message.has_reply()) pipeline_.on_reply(node, std::move(*message.mutable_reply()), now_);
    if (message.has_update()) watches_.on_message(node, message.update());
    if (message.has_snapshot()) watches_.on_message(node, message.snapshot());
    if (message.has_caught_up()) watches_.on_message(node, message.caught_up());
    if (message.has_watch_ended()) watches_.on_message(node, message.watch_ended(), now_);
  }

  bool on_pack(Connection& connection, PackReader& pack) override {
    return watches_.take_next(connection.node(), pack);
  }

  void on_lost(Connection& connection, v1::Refusal reason) override {
    // A server that only welcomes and hangs up does not end the back-off.
    if (connection.is_proven()) failures_ = 0;
    if (!reason.retryable() || (wanted_.size() == 1 && !may_dial())) {
      shut(std::move(reason));
      return;
    }
    Node& node = connection.node();
    drop(connection);
    pipeline_.disconnected(node, reason, now_);
    if (nodes_.any_connected() != nullptr) {
      node.is_gone = !connection.is_welcomed() && !node.is_seed;
      return;
    }
    dial_after_pause();
    enter(ConnectionState::kWaiting, std::move(reason));
    if (!wanted_.empty()) enter(ConnectionState::kConnecting);
  }

  const Options options_;
  const Random random_;
  std::string token_ = options_.token;
  detail::Nodes nodes_;
  detail::Pipeline pipeline_{options_, random_, nodes_};
  detail::Watches watches_{pipeline_};
  const Connection::Shared shared_{options_, random_, nodes_, pipeline_.name(), token_, *this};

  ConnectionState state_ = ConnectionState::kConnecting;
  // It is closed only for want of a good token.
  bool awaits_token_ = false;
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

void Session::set_token(std::string token) { core_->set_token(std::move(token)); }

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
  if (Connection* found = core_->report_on(connection)) found->opened();
}

void Session::received(std::uint64_t connection, std::string_view bytes) {
  if (bytes.empty()) return;
  if (Connection* found = core_->report_on(connection)) found->received(bytes);
}

void Session::closed(std::uint64_t connection, std::string reason, std::string field) {
  v1::Refusal why = detail::unavailable(std::move(reason));
  why.set_field(std::move(field));
  if (Connection* found = core_->report_on(connection)) found->closed(std::move(why));
}

void Session::take_output(std::uint64_t connection, std::string& bytes) {
  bytes.clear();
  if (Connection* found = core_->find(connection)) bytes.swap(found->node().output);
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
