#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "baize/v1/baize.pb.h"
#include "codec/journal.pb.h"
#include "service/limits.hpp"

namespace baize::service {

// Remembers the keys of the commands that were accepted under one table name, each with its reply,
// so that a command which is sent again is answered and not applied again. It also keeps track of
// how recent the keys are that it has forgotten, so that it can tell a new key from an old one
// whatever the clocks and settings have done since. One thread at a time may use it.
class Keys {
 public:
  struct Answer {
    std::uint64_t fingerprint;
    Milliseconds time;
    std::uint64_t epoch;
    std::uint64_t sequence;
    std::uint64_t round;
    std::string result;
    // The result lacks its lists, and the whole of it is in a document.
    bool has_document;
  };

  explicit Keys(const Limits& limits) : limits_(&limits) {}

  // Gives the answer to an earlier command with this key, or null if the command may run. Throws
  // Refused if the key is misused, its time is too early or too late, or there is no room for it.
  // `runs_game` is for a dealer's command that drops no chip. Such a command has twice the room, so
  // that the keys of bets cannot keep a round from ending.
  const Answer* recall(const std::string& subject, const v1::Key& key, std::uint64_t fingerprint,
                       bool runs_game, Milliseconds now);

  void remember(const stored::Key& key);
  // Takes note that keys of this time or earlier may have been forgotten.
  void note_forgotten(Milliseconds time);

  // Every key that was accepted at this time or later is still remembered.
  Milliseconds remembered_from(Milliseconds now) const;
  Milliseconds forgotten_through() const { return forgotten_through_; }
  // Gives the latest time of any key, remembered or forgotten.
  Milliseconds latest() const { return latest_; }

  // Gives every key that is still alive, in an order that `remember` can take them in.
  void save(Milliseconds now, const std::function<void(stored::Key&)>& take);
  // Estimates how many bytes `save` gives.
  std::size_t saved_bytes() const { return room_ * kTypicalBytes; }

 private:
  static constexpr std::size_t kTypicalBytes = 96;

  // A series is the keys that share a name. A key with no counter is a series of one, at 0.
  struct Series {
    std::uint64_t lowest_unanswered = 0;
    // This covers the keys below `lowest_unanswered` too, which count as forgotten only when the
    // series ends.
    Milliseconds latest = 0;
    std::map<std::uint64_t, Answer> answers;
  };
  struct Subject {
    std::unordered_map<std::string, Series> series;
    // This is what its answers count for against the limit.
    std::size_t room = 0;
  };

  bool has_expired(const Answer& answer, Milliseconds now) const {
    return now > answer.time + limits_->key_milliseconds;
  }
  const Answer* find(const Subject& subject, const v1::Key& key, Milliseconds now) const;
  void check_time(const v1::Key& key, Milliseconds now) const;
  bool has_room(const Subject& subject, const v1::Key& key, std::size_t max_keys) const;
  using Position = std::map<std::uint64_t, Answer>::iterator;
  Position forget(Subject& subject, Series& series, Position answer);
  void sweep(Milliseconds now);

  const Limits* limits_;
  std::unordered_map<std::string, Subject> subjects_;
  std::size_t room_ = 0;
  Milliseconds last_sweep_ = 0;
  Milliseconds forgotten_through_ = 0;
  Milliseconds latest_ = 0;
};

}  // namespace baize::service
