#include "simulation/scenario.hpp"

#include <chrono>

namespace baize::tests {

Scenario::Scenario(Random& random) {
  const auto maybe = [&random](auto& limit, std::size_t least, std::size_t most) {
    if (random.one_in(2)) limit = least + random.below(most - least + 1);
  };
  limits.text_bytes = 32;
  limits.zones_per_table = 4;
  maybe(limits.frame_bytes, 1'600, 2'400);
  maybe(limits.history_bytes, 100, 2'000);
  maybe(limits.uncommitted_bytes, 1, 500);
  maybe(limits.requests_in_flight, 1, 6);
  maybe(limits.snapshots_in_flight, 1, 1);
  maybe(limits.laps, 1, 2);
  maybe(limits.chips_per_table, 40, 80);
  maybe(limits.crowd, 8, 20);
  if (random.one_in(2)) maybe(limits.watch_milliseconds, 1, 60);
  if (random.one_in(3)) maybe(limits.commit_milliseconds, 1, 10);
  maybe(limits.idle_milliseconds, 100, 400);
  maybe(limits.silence_milliseconds, 200, 500);
  maybe(limits.key_milliseconds, kShortKeyLife, kShortKeyLife);
  if (limits.key_milliseconds == kShortKeyLife) maybe(limits.keys, 4, 12);

  // A client that is done with a command before its fate is sealed lets the server forget its
  // key. If the same commit rewrote the journal, the auditor would never see that key.
  if (random.one_in(2)) {
    limits.journal_slack_bytes = 0;
    options.request_timeout = client::kForever;
    // A rewritten journal shows where throws landed only if no later command shares its commit.
    scatters = random.one_in(2);
    if (scatters) limits.uncommitted_bytes = 1;
  } else {
    has_stragglers = random.one_in(2);
    options.request_timeout = std::chrono::milliseconds(random.one_in(2) ? 400 : 30'000);
  }
  options.shortest_pause = std::chrono::milliseconds(10);

  maybe(commit_odds, 3, 12);
  maybe(load_odds, 8, 40);
  maybe(skew, 1, kGreatestSkew);
  changes_key_life = random.one_in(2);
  crashes = random.one_in(2);
  disconnects = !random.one_in(3);
  stalls = !random.one_in(3);
  has_players = random.one_in(2);
  maybe(limits.request_burst, 3, 10);
  if (has_players && random.one_in(2)) {
    greedy_watchers = 3;
    // Under these limits, the ordinary players are greedy too.
    maybe(limits.work_per_request, 100, 600);
    maybe(limits.work_per_second, 200, 2'000);
    maybe(limits.anonymous_work_per_second, 1'000, 5'000);
    maybe(limits.ordinary_chips, 1, 10);
    maybe(limits.buffered_bytes, 5'000, 20'000);
  }

  if (!random.one_in(3)) return;
  nodes = 2 + random.below(2);
  // A run is short, so a whole failover must be too.
  lease = kLongestLease / 2 + random.below(kLongestLease / 2);
  options.failover_timeout = std::chrono::milliseconds(random.one_in(4) ? 3'000 : lease);
  maybe(renewal_odds, 2, 10);
  pauses = !random.one_in(4);
  stops = random.one_in(2);
  cuts = random.one_in(2);
}

}  // namespace baize::tests
