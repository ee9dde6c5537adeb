#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "baize/client/handlers.hpp"
#include "baize/client/mirror.hpp"
#include "baize/client/result.hpp"
#include "baize/v1/baize.pb.h"
#include "pipeline.hpp"

namespace baize::client::detail {

// Keeps a mirror for each watched table. Its requests go through the pipeline, in order with the
// table's commands, and a table has one at most: a retry of an older one would undo the newer.
class Watches {
 public:
  explicit Watches(Pipeline& pipeline) : pipeline_(pipeline) {}

  std::shared_ptr<const Mirror> watch(const std::string& table, WatchHandlers handlers,
                                      WatchOptions options);
  void unwatch(const std::string& table);
  // Queues a request to resume each of the node's watches from its cursor.
  void disconnected(const Node& node);

  void on_message(const Node& from, const v1::SnapshotPart& part);
  void on_message(const Node& from, const v1::Update& update);
  // Applies one update of a pack, and tells whether to go on with the next.
  bool take_next(const Node& from, PackReader& pack);
  void on_message(const Node& from, const v1::CaughtUp& caught_up);
  void on_message(const Node& from, const v1::WatchEnded& ended, Time now);

 private:
  struct Watch {
    WatchHandlers handlers;
    Mirror mirror;
    // The node that has accepted the latest request. What comes before that, or from another node,
    // is of an earlier watch.
    const Node* running_on = nullptr;
    unsigned mismatches_in_a_row = 0;
    // Retryable ones, with no update between.
    unsigned endings_in_a_row = 0;
  };

  // Shared, so that a handler can end its own watch. Null unless the watch is running there.
  [[nodiscard]] std::shared_ptr<Watch> running(const Node& node, const std::string& table) const;
  void start(const std::string& table, Watch& watch);
  void submit(v1::Request request);
  void on_result(const std::string& table, const Result& result);
  bool took(const std::string& table, Watch& watch, Mirror::Step step);
  static void report(Watch& watch, const v1::Update& update);
  void end(const std::string& table, const v1::Refusal& reason);

  Pipeline& pipeline_;
  std::map<std::string, std::shared_ptr<Watch>> watches_;
  // The id of each table's unanswered request.
  std::map<std::string, std::uint64_t> requests_;
  // This keeps its memory from one update of a pack to the next.
  v1::Update unpacked_;
};

}  // namespace baize::client::detail
