#pragma once

#include <algorithm>
#include <cstddef>

#include "base/units.hpp"
#include "codec/limits.hpp"

namespace baize {

// Everything that an operator can bound. Each member, the inherited ones too, is a setting of
// baize-server.
struct Limits : codec::Limits {
  // A client that has not shown a token can make the server buffer no more than this.
  std::size_t hello_bytes = 4 * kKibibyte;
  // This bounds a frame from a player or a watcher.
  std::size_t player_frame_bytes = 64 * kKibibyte;

  std::size_t tables = 100'000;
  std::size_t connections = 20'000;
  // These three apply to each subject that is a player or a watcher.
  std::size_t connections_per_subject = 32;
  std::size_t requests_per_second = 50;
  std::size_t request_burst = 200;
  // Work is counted as base/work_meter.hpp says. The first of these bounds one request of a player
  // or a watcher. The second is for each of their subjects, and the third for all watchers that
  // have no subject together.
  std::size_t work_per_request = 100'000;
  std::size_t work_per_second = 500'000;
  std::size_t anonymous_work_per_second = 2'000'000;
  // This bounds the unread replies and the unanswered requests of all players and watchers.
  std::size_t buffered_bytes = 256 * kMebibyte;
  // These two apply to each connection.
  std::size_t watches = 256;
  std::size_t requests_in_flight = 1'024;
  // This applies to each subject on each table. It allows 100 named keys a second throughout their
  // life.
  std::size_t keys = 100'000;

  // These four apply to each table. The history must hold several commits, or else a single commit
  // would leave every watcher behind.
  std::size_t history_bytes = 4 * kMebibyte;
  std::size_t uncommitted_bytes = kMebibyte;
  // A journal may outgrow twice its snapshot by this much, so small tables are seldom rewritten.
  std::size_t journal_slack_bytes = 256 * kKibibyte;
  std::size_t snapshots_in_flight = 4;
  // A watcher is disconnected once it has fallen off the history this often without catching up.
  std::size_t laps = 3;

  // A watcher is woken for a table's updates at most once in this time.
  Milliseconds watch_milliseconds = 0;
  // The server starts at most one commit in this time.
  Milliseconds commit_milliseconds = 0;
  Milliseconds hello_milliseconds = 10'000;
  Milliseconds silence_milliseconds = 60'000;
  Milliseconds write_milliseconds = 30'000;
  Milliseconds key_milliseconds = 900'000;
  // A table with no requests and no watchers leaves memory after this long.
  Milliseconds idle_milliseconds = 300'000;

  // Players and watchers leave a twentieth of the connections to dealers, or else a crowd could
  // keep a round from being paid.
  std::size_t player_connections() const {
    return std::max<std::size_t>(1, connections - (connections + 19) / 20);
  }
};

}  // namespace baize
