#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "base/work_meter.hpp"
#include "service/limits.hpp"
#include "service/stream/history.hpp"
#include "service/stream/snapshot.hpp"
#include "service/stream/watchers.hpp"
#include "table/table.hpp"

namespace baize::service {

// Encoded updates that wait for their commit.
struct UpdateBatch {
  struct Update {
    // A batch can span two histories, since a table can be deleted and created again within it.
    std::shared_ptr<History> history;
    codec::EncodedUpdate encoded;
    bool deletes_table;
  };

  std::string bytes;
  std::vector<Update> updates;
};

// What a client has asked of its watch.
struct WatchOptions {
  bool includes_covered = false;
  bool takes_packs = false;
};

// What a new watch reads: the snapshot, if there is one, and then the history after the cursor.
struct WatchStart {
  WatchOptions options;
  std::shared_ptr<Snapshot> snapshot;
  std::shared_ptr<const History> history;
  std::uint64_t cursor = 0;
  std::shared_ptr<Subscription> subscription;
};

// Keeps what the watchers of one table read, which is its history and its snapshots. An update
// reaches the history only once it is durable. Use it on the table's strand alone.
class Publisher {
 public:
  Publisher(std::string name, const Limits& limits, Watchers& watchers)
      : name_(std::move(name)), limits_(limits), watchers_(watchers) {}

  // Follows a table that was just loaded, or null if the name has none. Watchers go on undisturbed
  // if it is as they last saw it.
  void follow(const table::Table* table, std::uint64_t epoch);

  // Makes every watcher ask for a new snapshot.
  void abandon();

  // Takes note of the update that the table has just appended to the batch's bytes, for `publish`
  // to show later.
  void add(const codec::EncodedUpdate& update, std::uint64_t epoch, bool deletes_table,
           UpdateBatch& batch);
  // Adds updates that have become durable to the history, and has the watchers woken.
  void publish(const UpdateBatch& batch);

  // The table may have changes that are not durable yet. The watcher must not be given the result
  // until they are.
  WatchStart start(const table::Table& table, const v1::Watch& watch,
                   std::weak_ptr<Subscriber> subscriber, WorkMeter& work);

 private:
  std::shared_ptr<Snapshot> snapshot(const table::Table& table, bool includes_covered,
                                     WorkMeter& work);

  const std::string name_;
  const Limits& limits_;
  Watchers& watchers_;
  // This is the history of the table in memory, which may not be durable yet. It is null if there
  // is no table.
  std::shared_ptr<History> current_;
  // This is the history that watchers can have been given.
  std::shared_ptr<History> published_;
  // These are the snapshots of the current history that may still have readers, oldest first.
  std::vector<std::weak_ptr<Snapshot>> snapshots_;
};

}  // namespace baize::service
