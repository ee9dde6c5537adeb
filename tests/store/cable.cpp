#include "store/cable.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace baize::store {
namespace {

using namespace std::string_view_literals;

// The start of an array of bytea, which only a commit has, and the message that ends a statement.
constexpr std::string_view kCommitMark = "\0\0\0\1\0\0\0\0\0\0\0\x11"sv;
constexpr std::string_view kSync = "S\0\0\0\4"sv;

void send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

}  // namespace

Cable::Cable(const Database& database)
    : socket_(database.socket()), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* plain = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, plain, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, plain, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "the cable cannot listen");
  }
  url_ = "postgresql://baize@127.0.0.1:" + std::to_string(ntohs(address.sin_port)) +
         "/baize?sslmode=disable&gssencmode=disable";
  thread_ = std::thread([this] { run(); });
}

Cable::~Cable() {
  is_ending_ = true;
  thread_.join();
  for (const Pair& pair : pairs_) {
    close(pair.node);
    close(pair.database);
  }
  close(listener_);
}

void Cable::cut() {
  const std::lock_guard lock(mutex_);
  is_cut_ = true;
}

void Cable::cut_in_next_commit(Moment moment) {
  const std::lock_guard lock(mutex_);
  planned_ = moment;
  strands_ = has_cut_a_commit_ = false;
}

void Cable::strand_next_commit(Moment moment) {
  const std::lock_guard lock(mutex_);
  planned_ = moment;
  strands_ = true;
  has_cut_a_commit_ = false;
}

void Cable::mend() {
  const std::lock_guard lock(mutex_);
  is_cut_ = false;
  planned_.reset();
}

void Cable::run() {
  std::vector<pollfd> sockets;
  while (!is_ending_) {
    poll(sockets.data(), sockets.size(), 5);
    const std::lock_guard lock(mutex_);
    for (std::size_t index = 1; index < sockets.size() && !is_cut_; ++index) {
      if (sockets[index].revents != 0) pass_on(pairs_[(index - 1) / 2], index % 2 == 1);
    }
    if (!sockets.empty() && sockets[0].revents != 0 && !is_cut_) admit();
    std::erase_if(pairs_, [](const Pair& pair) {
      if (pair.has_ended) close(pair.node);
      if (pair.has_ended) close(pair.database);
      return pair.has_ended;
    });

    sockets.clear();
    if (is_cut_) continue;
    sockets.push_back({listener_, POLLIN, 0});
    for (Pair& pair : pairs_) {
      if (!pair.is_stranded) send_all(pair.database, std::exchange(pair.held, {}));
      sockets.push_back({pair.is_stranded ? -1 : pair.node, POLLIN, 0});
      sockets.push_back({pair.is_stranded ? -1 : pair.database, POLLIN, 0});
    }
  }
}

void Cable::admit() {
  const int node = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  if (node < 0) return;
  const int on = 1;
  setsockopt(node, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  socket_.copy(address.sun_path, sizeof address.sun_path - 1);
  Pair& pair = pairs_.emplace_back(Pair{node, socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)});
  pair.has_ended =
      connect(pair.database, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0;
}

void Cable::pass_on(Pair& pair, bool from_node) {
  if (pair.has_ended || pair.is_stranded) return;
  std::array<char, 65'536> buffer;
  const ssize_t size = recv(from_node ? pair.node : pair.database, buffer.data(), buffer.size(), 0);
  pair.has_ended = size <= 0;
  if (pair.has_ended) return;
  std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
  if (from_node && planned_ && bytes.ends_with(kSync) && bytes.find(kCommitMark) != bytes.npos) {
    std::size_t passing = bytes.size();
    if (planned_ == Moment::kBeforeIt) passing = 0;
    if (planned_ == Moment::kBeforeItsEnd) passing -= kSync.size();
    pair.held = bytes.substr(passing);
    bytes = bytes.substr(0, passing);
    (strands_ ? pair.is_stranded : is_cut_) = true;
    planned_.reset();
    has_cut_a_commit_ = true;
  }
  send_all(from_node ? pair.database : pair.node, bytes);
}

}  // namespace baize::store
