#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace baize::client {

// How long a test waits for what must happen. It only keeps a failure from hanging.
inline constexpr std::chrono::seconds kPatience{60};

// The real server, in this process, on a free loopback port and with the memory store.
class LocalServer {
 public:
  explicit LocalServer(std::optional<std::size_t> history_bytes = {},
                       const std::string& secret = "");
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer();

  // Stops, and starts again with the same port and store.
  void restart();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port()); }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace baize::client
