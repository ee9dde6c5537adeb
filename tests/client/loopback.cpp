#include "client/loopback.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <random>
#include <system_error>
#include <vector>

namespace baize::client {
namespace {

constexpr int kStopCheckMilliseconds = 20;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

int new_socket() { return checked(socket(AF_INET, SOCK_STREAM, 0), "socket"); }

sockaddr_in loopback(std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

// Moves what `from` has to `to`, as far as the budget goes. False if either has closed.
bool pass_on(int from, int to, std::size_t& budget) {
  std::array<char, 4096> bytes{};
  const ssize_t count = recv(from, bytes.data(), std::min(bytes.size(), budget), 0);
  if (count <= 0) return false;
  budget -= static_cast<std::size_t>(count);
  return send(to, bytes.data(), static_cast<std::size_t>(count), MSG_NOSIGNAL) == count;
}

}  // namespace

Port::Port() : descriptor_(new_socket()) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  checked(bind(descriptor_, reinterpret_cast<sockaddr*>(&address), size), "bind");
  checked(getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  number_ = ntohs(address.sin_port);
}

Port::~Port() { close(descriptor_); }

void Port::listen() const { checked(::listen(descriptor_, SOMAXCONN), "listen"); }

CuttingProxy::CuttingProxy(std::uint16_t target, std::uint64_t seed) : target_(target) {
  port_.listen();
  acceptor_ = std::thread([this, seed] { accept_all(seed); });
}

CuttingProxy::~CuttingProxy() {
  stopping_ = true;
  acceptor_.join();
}

void CuttingProxy::accept_all(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::jthread> relays;
  while (!stopping_) {
    pollfd waiting{port_.descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, kStopCheckMilliseconds) <= 0) continue;
    const int client = accept(port_.descriptor(), nullptr, nullptr);
    if (client < 0) continue;
    // From inside the hello to past a large snapshot.
    const double power = std::uniform_real_distribution(2.0, 17.0)(random);
    relays.emplace_back(
        [this, client, power] { relay(client, static_cast<std::size_t>(std::exp2(power))); });
  }
}

void CuttingProxy::relay(int client, std::size_t budget) {
  const int server = new_socket();
  const sockaddr_in target = loopback(target_);
  bool open = connect(server, reinterpret_cast<const sockaddr*>(&target), sizeof target) == 0;
  std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  const int on = 1;
  for (const pollfd& end : ends) setsockopt(end.fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

  while (open && budget > 0 && !stopping_) {
    if (poll(ends.data(), ends.size(), kStopCheckMilliseconds) <= 0) continue;
    open = ends[0].revents != 0 ? pass_on(client, server, budget) : pass_on(server, client, budget);
  }
  if (budget == 0) ++cuts_;
  close(client);
  close(server);
}

}  // namespace baize::client
