#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "baize/client/mirror.hpp"
#include "baize/client/result.hpp"
#include "baize/v1/baize.pb.h"
#include "codec/journal.pb.h"
#include "service/limits.hpp"
#include "store/store.hpp"
#include "support/model.hpp"
#include "support/record_model.hpp"

namespace baize::tests {

// How often each thing of interest happened.
using Events = std::map<std::string_view, std::uint64_t>;

// Throws std::logic_error unless the promise holds.
void require(bool holds, std::string_view promise);

// Holds all that clients are told against what the store has made durable. Every command has a key
// and content of its own, so the keys in the store's writes say which commands were applied, and in
// what order. A model then plays those.
class Auditor {
 public:
  // One life of a table.
  struct Life {
    std::string table;
    Model model;
    RecordModel records;
    // The model forgets these when its table is deleted.
    std::map<std::uint64_t, v1::TotalsPage> seals;
    bool is_deleted = false;
    // One for each sequence number that is durable, from 1. That of a time limit's seal has no
    // name.
    std::vector<stored::Key> keys;
    // The model as each command left it, by sequence number.
    std::map<std::uint64_t, Model> models;
    // The highest sequence number that any client has been sent.
    std::uint64_t shown = 0;
    // What the first to see a sequence number saw of it.
    std::map<std::uint64_t, std::string> updates;
    std::map<std::uint64_t, std::string> pictures;
    std::map<std::uint64_t, std::uint32_t> checksums;
  };

  struct Command {
    v1::Request request;
    // Empty for a dealer.
    std::string player;
    std::vector<stored::Key> applications;
    std::size_t sendings = 0;
    std::size_t refusals = 0;
    // Refusals have said that it can never be applied in the lives of these epochs. 0 means all.
    std::set<std::uint64_t> ruled_out;
  };

  // How things stood when a request was sent.
  struct Sending {
    std::string table;
    // Null for a query.
    Command* command = nullptr;
    // Null if there was no such table.
    const Life* life = nullptr;
    // The highest sequence number that had been shown of each of the table's lives, by epoch.
    std::map<std::uint64_t, std::uint64_t> shown;
  };

  // One sending of a command over a connection.
  struct Try {
    // Null for a query.
    Command* command = nullptr;
    bool has_time = false;
    // How often the command had been applied by then.
    std::size_t applications = 0;
    // Empty for a dealer.
    std::string player;
  };

  // Every server remembers a key for at least `key_life`, by any other server's clock.
  Auditor(Milliseconds key_life, Events& events) : key_life_(key_life), events_(events) {}

  // Gives a dealer's command its note. A player's can have none, so this gives null for one that
  // the player has sent before.
  Command* enrol(v1::Request command, const std::string& player = {});
  Sending on_send(const std::string& table, Command* command);
  void on_result(const Sending& sending, const client::Result& result);
  Try on_try(v1::Request request, const std::string& player);
  // Checks what the refusal claims to settle, and that a house rule which it names is broken.
  void on_refusal(const Try& attempt, const v1::Reply& reply);

  // Checks that each row is on record, and is one that the reader may see.
  void on_bets(const Try& attempt, const v1::BetPage& page);

  void on_durable(const store::Write& write, std::uint64_t time);
  // At the moment when the server lets go of it.
  void on_output(const v1::ServerMessage& message);
  void on_update(const client::Mirror& mirror, const v1::Update& update);
  void on_picture(const client::Mirror& mirror);

  // Null if the store has no such table.
  const Life* current(const std::string& table) const;

  const std::map<std::uint64_t, Life>& lives() const { return lives_; }

  // These two are for when nothing is under way any more.
  void check_table(const std::string& name, const v1::SnapshotPart& table) const;
  void check_refusals() const;

 private:
  void apply(const std::string& table, const stored::Key& key, std::span<const v1::Point> spots);
  void seal_if_due(Life& life, std::uint64_t time);
  void on_update_sent(const v1::Update& update, bool is_packed);
  void check_key_is_free(const std::string& table, const Command& command, const stored::Key& key);
  void check_breach(const Command& command, const v1::Reply& reply);
  void on_accepted(const Command& command, const v1::Reply& reply);
  Life& show(std::uint64_t epoch, std::uint64_t sequence);
  void show_checksum(std::uint64_t epoch, std::uint64_t sequence, std::uint32_t checksum);

  const Milliseconds key_life_;
  Events& events_;
  // A command's note is its index.
  std::deque<Command> commands_;
  std::map<std::pair<std::string, std::uint64_t>, Command*> by_player_and_fingerprint_;
  std::map<std::uint64_t, Life> lives_;
  // All the documents that have been written, by key. Those of replies never share one.
  std::map<std::string, std::string> documents_;
  // How each update was first sent, by table, sequence number and time.
  std::map<std::tuple<std::string, std::uint64_t, std::uint64_t>, bool> was_packed_;
  // When each named key was last taken, by table, subject and name.
  std::map<std::tuple<std::string, std::string, std::string>, std::uint64_t> named_keys_;
};

}  // namespace baize::tests
