#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "coverage/random.hpp"
#include "simulation/auditor.hpp"
#include "support/test_server.hpp"

namespace baize::tests {

// What all parts of one simulation share.
struct Stage {
  Random& random;
  TestServer& server;
  Auditor& auditor;
  Events& events;
  // Of every byte that the server has sent, and when.
  std::uint64_t trace = 0;

  Milliseconds now() const { return server.runtime().steady_time(); }
};

// One connection: a Peer, and the bytes on their way in both directions. It treats the peer as the
// real transports do, so a lost wake-up leaves it stuck.
class Link {
 public:
  explicit Link(Stage& stage);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  // Does one thing at the server's end. Gives false if there is nothing to do.
  bool step();
  Milliseconds next_tick() const { return next_tick_; }

  void write(std::string_view bytes) { to_server_ += bytes; }
  // Some of what has arrived, cut anywhere.
  std::string read() { return cut(to_client_); }
  // The server has closed it, and all was read.
  bool is_over() const { return peer_->is_finished() && to_client_.empty(); }

 private:
  bool upload();
  bool download();
  void audit(const std::string& output);
  std::string cut(std::string& bytes);

  Stage& stage_;
  // How much the network holds for a client that does not read.
  const std::size_t window_;
  bool has_news_ = false;
  std::unique_ptr<service::Peer> peer_;
  Milliseconds next_tick_ = 0;
  std::string to_server_;
  std::string to_client_;
  // The start of a frame that the auditor has yet to see.
  std::string unaudited_;
};

}  // namespace baize::tests
