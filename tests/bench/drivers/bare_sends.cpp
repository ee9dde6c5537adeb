// Usage: bare-sends TABLES WATCHERS BYTES RATE SECONDS
// The least that a server can do to write to its watchers: a loop of send() calls on one thread.
//
// It prints its address, accepts WATCHERS connections for each table in turn, and then accepts one
// more that controls it. Each byte from that one starts a run of SECONDS. In a run the tables take
// turns, RATE times a second each, to send a message of BYTES to each of their watchers.

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <chrono>
#include <exception>
#include <iostream>
#include <iterator>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace {

// The sockets of a table's watchers. They stay open until the program ends.
using Table = std::vector<int>;

void check(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

int listen_on_loopback() {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  check(listener >= 0, "socket");
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  check(bind(listener, reinterpret_cast<sockaddr*>(&address), size) == 0, "bind");
  check(listen(listener, SOMAXCONN) == 0, "listen");
  check(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size) == 0, "getsockname");
  std::cout << "listening on 127.0.0.1:" << ntohs(address.sin_port) << '\n' << std::flush;
  return listener;
}

int accept_connection(int listener) {
  const int connection = accept(listener, nullptr, nullptr);
  check(connection >= 0, "accept");
  const int on = 1;
  check(setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0, "setsockopt");
  return connection;
}

void run(const std::vector<Table>& tables, const std::string& message, int rate, int seconds) {
  const auto period = std::chrono::nanoseconds(std::chrono::seconds(1)) / rate;
  const auto turn = period / std::ssize(tables);
  auto due = std::chrono::steady_clock::now();
  for (int cycle = 0; cycle < rate * seconds; ++cycle) {
    for (const Table& table : tables) {
      std::this_thread::sleep_until(due);
      due += turn;
      for (const int watcher : table) {
        check(send(watcher, message.data(), message.size(), MSG_NOSIGNAL) == std::ssize(message),
              "send");
      }
    }
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 6) return 2;
  std::vector<Table> tables(std::stoul(words[1]), Table(std::stoul(words[2])));
  const std::string message(std::stoul(words[3]), 'x');
  const int rate = std::stoi(words[4]);
  const int seconds = std::stoi(words[5]);
  if (tables.empty() || rate < 1) return 2;

  const int listener = listen_on_loopback();
  for (Table& table : tables) {
    for (int& watcher : table) watcher = accept_connection(listener);
  }
  const int control = accept_connection(listener);
  for (char start = 0; recv(control, &start, 1, 0) == 1;) run(tables, message, rate, seconds);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bare-sends: " << error.what() << '\n';
  return 1;
}
