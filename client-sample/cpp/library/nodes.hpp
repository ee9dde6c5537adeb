#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <string>
#include <vector>

#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"
#include "pace.hpp"
#include "timing.hpp"

namespace baize::client::detail {

// A server that the client knows of. It has one connection at most.
struct Node {
  std::string address;
  bool is_seed = false;
  // It has a connection, which may still be on its way.
  bool is_open = false;
  bool was_dialled = false;
  // A request waits for a connection to it.
  bool is_wanted = false;
  // It was learnt from a redirect and could not be reached, while another node could.
  bool is_gone = false;
  // It was given up for its silence, and has answered no request since.
  bool was_silent = false;

  // Set while it is connected.
  std::optional<v1::Limits> limits{};
  bool takes_timed_keys = false;
  bool sends_packs = false;
  ServerClock clock{};
  // Numbers the subject of the connection's token.
  std::uint64_t subject = 0;
  // Replies that the connection still owes, to requests that have timed out too.
  std::size_t owed = 0;
  Time owed_since{};
  Pace pace{};
  // Ids to send. It may also hold ones that have since been sent, stalled, moved or ended.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> ready{};
  std::string output{};
};

// The seeds, which the client was given, and then the nodes that redirects have named.
class Nodes {
 public:
  // With no address there is one nameless node, and redirects are not followed.
  Nodes(const std::vector<std::string>& addresses, const Random& random);

  [[nodiscard]] auto begin() const { return nodes_.begin(); }
  [[nodiscard]] auto end() const { return nodes_.end(); }
  // How many are not gone.
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] bool has_dialled_all() const;

  // Each of these gives null if there is no such node.
  Node* named(const std::string& address);
  [[nodiscard]] Node* any_connected() const;
  // Successive turns give all the others.
  [[nodiscard]] Node* other_than(const Node& node, std::size_t turn) const;
  // The next in turn that is not open.
  Node* next_to_dial();
  // The seeds in turn, so that new tables spread over them. The first goes wherever is nearest.
  Node* for_new_table();

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
  std::size_t seeds_ = 0;
  std::size_t dials_ = 0;
  std::size_t new_tables_ = 0;
};

}  // namespace baize::client::detail
