#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace baize::client {

// Holds a free loopback port. Connections to it are refused until it listens.
class Port {
 public:
  Port();
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  void listen() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(number_); }

 private:
  int descriptor_;
  std::uint16_t number_ = 0;
};

// Passes connections on to a loopback port, and cuts each after a random number of bytes.
class CuttingProxy {
 public:
  CuttingProxy(std::uint16_t target, std::uint64_t seed);
  CuttingProxy(const CuttingProxy&) = delete;
  CuttingProxy& operator=(const CuttingProxy&) = delete;
  ~CuttingProxy();

  [[nodiscard]] std::string address() const { return port_.address(); }
  [[nodiscard]] int cuts() const { return cuts_; }

 private:
  void accept_all(std::uint64_t seed);
  void relay(int client, std::size_t budget);

  std::uint16_t target_;
  Port port_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> cuts_ = 0;
  std::thread acceptor_;
};

}  // namespace baize::client
