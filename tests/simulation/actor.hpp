#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "baize/client/session.hpp"
#include "simulation/link.hpp"

namespace baize::tests {

// A client: the real Session, on simulated connections, telling the auditor all that it learns.
class Actor {
 public:
  // `player` is empty for a dealer.
  Actor(Stage& stage, const client::Options& options, std::string player);
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;

  const std::string& player() const { return player_; }

  void ask(const v1::Request& query) { send(query, nullptr); }
  void command(Auditor::Command& command) { send(command.request, &command); }
  void watch(const std::string& table, bool include_covered);
  void unwatch(const std::string& table);
  bool watches(const std::string& table) const { return watches_.contains(table); }

  // Breaks the connection, and gives the server's end of it if there was one.
  std::unique_ptr<Link> disconnect();
  // The commands under way may have copies on a connection that the server still reads.
  void expect_stragglers();
  void stop_reading(Milliseconds duration) { reads_from_ = stage_.now() + duration; }
  void stay_offline(Milliseconds duration) { connects_from_ = stage_.now() + duration; }

  // Does one thing. Gives false if there is nothing to do until `next_step`.
  bool step();
  Milliseconds next_step() const;

  // Every request has ended, and every watch has either ended or reached the store's state, with no
  // time limit running.
  bool is_at_rest() const;
  void check_mirror(const std::string& name, const v1::SnapshotPart& table) const;

 private:
  struct Watch {
    std::shared_ptr<const client::Mirror> mirror;
    // The connection on which it last caught up.
    std::uint64_t connection = 0;
    bool had_snapshot = false;
  };

  void send(const v1::Request& request, Auditor::Command* command);
  void advance();
  Milliseconds next_advance() const;
  void greet();
  bool read();
  void on_snapshot(Watch& watch);
  void on_caught_up(Watch& watch);

  Stage& stage_;
  std::string player_;
  std::string token_;
  client::Session session_;
  std::uint64_t connection_ = 0;
  std::unique_ptr<Link> link_;
  Milliseconds reads_from_ = 0;
  Milliseconds connects_from_ = 0;
  std::map<std::string, Watch> watches_;
  // The requests that have not ended, in the order sent. A query has no command.
  std::map<std::uint64_t, Auditor::Command*> under_way_;
  std::uint64_t sent_ = 0;
};

}  // namespace baize::tests
