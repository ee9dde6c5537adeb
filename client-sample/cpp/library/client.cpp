#include "baize/client/client.hpp"

#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "baize/client/session.hpp"
#include "baize/wire/address.hpp"
#include "baize/wire/text.hpp"
#include "inspect.hpp"
#include "link.hpp"

namespace baize::client {
namespace {

std::vector<std::string> parse(std::string_view text) {
  std::vector<std::string> addresses = wire::split_addresses(text);
  if (addresses.empty()) {
    throw std::invalid_argument("'" + wire::printable(text) + "' is not an address such as " +
                                std::string(wire::kDefaultAddress));
  }
  return addresses;
}

struct Walk {
  v1::Request request;
  PageHandler on_page;
  ResultHandler on_result;
};

// The link outlives every handler that it runs.
void walk_pages(detail::Link& link, const std::shared_ptr<Walk>& walk) {
  link.edit_session().send(walk->request, [&link, walk](const Result& result) {
    const bool more = result.accepted() && detail::turn_page(walk->request, result.reply);
    if (more) walk_pages(link, walk);
    if (result.accepted() && walk->on_page) walk->on_page(result.reply);
    if (!more && walk->on_result) walk->on_result(result);
  });
}

}  // namespace

EventLoop::EventLoop() : reactor_(detail::Reactor::make()) {}

// Each keeps the reactor alive through a handler that destroys the loop's owner.
void EventLoop::poll() { std::shared_ptr(reactor_)->poll(); }

void EventLoop::run_for(Duration duration) {
  run_until([] { return false; }, duration);
}

bool EventLoop::run_until(const std::function<bool()>& done, Duration timeout) {
  return std::shared_ptr(reactor_)->run_until(done, timeout);
}

Client::Client(std::string_view address, const Options& options)
    : Client(EventLoop(), address, options) {}

Client::Client(EventLoop loop, std::string_view address, const Options& options)
    : loop_(std::move(loop)), link_(loop_.reactor_->link(parse(address), options)) {}

Client::Client(Client&&) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
  Client taken(std::move(other));
  std::swap(loop_, taken.loop_);
  std::swap(link_, taken.link_);
  return *this;
}

Client::~Client() {
  if (link_) link_->abandon();
}

void Client::send(v1::Request request, ResultHandler on_result) {
  link_->edit_session().send(std::move(request), std::move(on_result));
}

Result Client::call(v1::Request request) {
  // Shared, since an exception from another handler can end this call before the request.
  const auto slot = std::make_shared<std::optional<Result>>();
  bool sent = false;
  // Sends from inside the loop, so that a call from a handler throws before it has sent anything.
  loop_.run_until([&] {
    if (!std::exchange(sent, true)) {
      send(std::move(request), [slot](const Result& result) { *slot = result; });
    }
    return slot->has_value();
  });
  return std::move(**slot);
}

void Client::send_paged(v1::Request request, PageHandler on_page, ResultHandler on_result) {
  walk_pages(*link_, std::make_shared<Walk>(
                         Walk{std::move(request), std::move(on_page), std::move(on_result)}));
}

Result Client::call_paged(v1::Request request, const PageHandler& on_page) {
  for (;;) {
    Result result = call(request);
    if (result.accepted() && on_page) on_page(result.reply);
    if (!result.accepted() || !detail::turn_page(request, result.reply)) return result;
  }
}

std::shared_ptr<const Mirror> Client::watch(const std::string& table, WatchHandlers handlers,
                                            WatchOptions options) {
  return link_->edit_session().watch(table, std::move(handlers), options);
}

void Client::unwatch(const std::string& table) { link_->edit_session().unwatch(table); }

void Client::set_token(std::string token) { link_->edit_session().set_token(std::move(token)); }

void Client::on_connection(ConnectionHandler handler) {
  link_->edit_session().on_connection(std::move(handler));
}

ConnectionState Client::state() const { return link_->session().state(); }
const v1::Welcome& Client::welcome() const { return link_->session().welcome(); }
std::size_t Client::unfinished() const { return link_->session().unfinished(); }

void Client::close() {
  // Copies, in case a handler destroys this client.
  const EventLoop loop = loop_;
  const std::shared_ptr<detail::Link> link = link_;
  link->edit_session().close();
  link->settle();
}

}  // namespace baize::client
