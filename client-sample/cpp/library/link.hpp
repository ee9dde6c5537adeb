#pragma once

// A Session on TCP or TLS, and the real clock. link.cpp is the one file that sees Asio.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "baize/client/options.hpp"
#include "baize/client/session.hpp"

namespace baize::client::detail {

class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  [[nodiscard]] virtual const Session& session() const = 0;
  // Also has the loop advance the session at its next turn.
  virtual Session& edit_session() = 0;
  // Acts on a session's close without waiting for the loop to run, unless it is running.
  virtual void settle() = 0;
  // Drops the connections, and runs no handler from here on.
  virtual void abandon() = 0;
};

// Must outlive its links.
class Reactor {
 public:
  static std::shared_ptr<Reactor> make();

  Reactor() = default;
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  virtual ~Reactor() = default;

  virtual std::shared_ptr<Link> link(const std::vector<std::string>& addresses,
                                     const Options& options) = 0;
  virtual void poll() = 0;
  virtual bool run_until(const std::function<bool()>& done, Duration timeout) = 0;
};

}  // namespace baize::client::detail
