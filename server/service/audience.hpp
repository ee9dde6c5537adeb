#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "service/ledger.hpp"
#include "service/mail.hpp"

namespace baize::service {

// Encoded updates that wait for their commit.
struct UpdateBatch {
  struct Update {
    std::shared_ptr<History> history;
    // 0 if it is too large to send.
    std::size_t bytes;
    std::uint32_t checksum;
    bool is_last;
  };

  std::string frames;
  std::vector<Update> updates;
};

// A table's side of its watches: the history, the snapshots in flight, and whom to wake.
class Audience {
 public:
  Audience(std::string name, const Limits& limits) : name_(std::move(name)), limits_(limits) {}

  // Follows a ledger that was just loaded. Watchers go on undisturbed if it is as they last saw it.
  void follow(const Ledger& ledger);

  // Makes every watcher ask for a new snapshot.
  void abandon();

  // Encodes the update that the ledger just made, for `publish` to show once it is durable.
  void encode(const v1::ServerMessage& update, std::uint64_t epoch, bool is_oversized,
              UpdateBatch& batch);
  void publish(const UpdateBatch& batch);

  // Fills in how a watch starts. The ledger has a table.
  void start(const Ledger& ledger, const v1::Watch& watch, const std::shared_ptr<Mailbox>& mailbox,
             WatchNews& news);

  // Wakes up to `most` of the watchers that have news, those that have waited longest first, and
  // gives how many.
  std::size_t wake(std::size_t most);
  // These two may count watchers that have left.
  bool has_news() const { return due_ != 0; }
  std::size_t size() const { return subscriptions_.size(); }
  bool has_watchers();

 private:
  std::shared_ptr<Snapshot> snapshot(const Ledger& ledger, bool includes_covered);
  void forget_departed();

  std::string name_;
  const Limits& limits_;
  // Of the ledger's table, which may not be durable yet. Null if it has none.
  std::shared_ptr<History> current_;
  // The one that watchers can have been given.
  std::shared_ptr<History> published_;
  // Of the current history, oldest first.
  std::vector<std::weak_ptr<Snapshot>> snapshots_;
  // In the order of their turns. The first `due_` have news.
  std::deque<std::weak_ptr<Subscription>> subscriptions_;
  std::size_t due_ = 0;
  // How many there were after the departed were last forgotten.
  std::size_t last_count_ = 0;
};

}  // namespace baize::service
