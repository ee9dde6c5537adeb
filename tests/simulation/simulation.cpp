#include "simulation/simulation.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "baize/client/requests.hpp"
#include "simulation/actor.hpp"
#include "simulation/cluster_servers.hpp"
#include "simulation/greedy_watcher.hpp"
#include "simulation/lone_server.hpp"
#include "simulation/network.hpp"
#include "simulation/record_check.hpp"
#include "support/random_requests.hpp"

namespace baize::tests {
namespace {

constexpr Milliseconds kLongPause = 5'000;
// For the clients to finish once the faults have stopped.
constexpr Milliseconds kPatience = 300'000;
// Far more than any run takes.
constexpr std::size_t kMaxSteps = 1'000'000;

std::unique_ptr<Servers> make_servers(Stage& stage) {
  if (stage.scenario.is_cluster()) return std::make_unique<ClusterServers>(stage);
  return std::make_unique<LoneServer>(stage);
}

class Simulation {
 public:
  Simulation(Random& random, Events& events)
      : random_(random),
        events_(events),
        scenario_(random),
        auditor_(scenario_.limits.key_milliseconds - scenario_.skew, events),
        stage_{random, scenario_, auditor_, events},
        servers_(make_servers(stage_)),
        network_(stage_, *servers_) {
    tables_ = {"red", "green", "blue"};
    tables_.resize(1 + random.below(tables_.size()));
    for (std::size_t left = 2 + random.below(3); left != 0; --left) {
      const bool plays = scenario_.has_players && !actors_.empty() && !random.one_in(4);
      const std::string player = plays ? random.pick<std::string>({"ann", "bob"}) : "";
      client::Options options = scenario_.options;
      options.token = servers_->server_of(tables_.front()).token(player);
      // A client that is given one node learns of the others from redirects.
      std::vector<std::string> addresses = servers_->addresses();
      if (addresses.size() > 1 && random.one_in(3)) addresses = {random.pick(addresses)};
      actors_.emplace_back(stage_, network_, options, addresses, player);
    }
    const std::vector<std::string> addresses = servers_->addresses();
    while (greedy_.size() < scenario_.greedy_watchers) {
      greedy_.emplace_back(stage_, network_, random.one_in(2) ? "mallory" : "",
                           addresses.empty() ? "" : random.pick(addresses));
    }
  }

  std::uint64_t run() {
    for (const std::string& table : tables_) {
      actors_.front().command(
          *auditor_.enrol(random_create(random_, table, {"", scenario_.scatters})));
    }
    run_for(1);
    for (std::size_t left = 30 + random_.below(60); left != 0; --left) {
      act(actors_[random_.below(actors_.size())], tables_[random_.below(tables_.size())]);
      if (scenario_.is_cluster() && random_.one_in(10)) servers_->strike();
      if (!greedy_.empty() && random_.one_in(4))
        greedy_[random_.below(greedy_.size())].flood(random_.pick(tables_));
      proceed();
    }
    come_to_rest();
    check();
    return stage_.trace;
  }

 private:
  void act(Actor& actor, const std::string& table) {
    const std::size_t lot = random_.below(100);
    if (lot < 52) {
      for (std::size_t left = random_.one_in(8) ? 5 : 1; left != 0; --left) command(actor, table);
    } else if (lot < 57) {
      Auditor::Command* again = named_.empty() ? nullptr : random_.pick(named_);
      if (again != nullptr && again->player == actor.player()) actor.command(*again);
    } else if (lot < 67) {
      actor.ask(random_query(random_, table));
    } else if (lot < 85) {
      if (!actor.watches(table) || random_.one_in(4)) actor.watch(table, random_.one_in(3));
    } else if (lot < 87) {
      actor.unwatch(table);
    } else if (lot < 92) {
      if (scenario_.disconnects) disconnect(actor);
    } else if (lot < 96) {
      if (scenario_.stalls) stall(actor);
    } else if (lot < 98) {
      servers_->hold_store();
    } else {
      servers_->strike();
    }
  }

  void command(Actor& actor, const std::string& table) {
    const Auditor::Life* life = auditor_.current(table);
    const Habits habits{actor.player(), scenario_.scatters};
    v1::Request request;
    if (life == nullptr ? !random_.one_in(4) : random_.one_in(60)) {
      request = random_create(random_, table, habits);
    } else if (life == nullptr || !random_.one_in(40)) {
      request = random_edit(random_, table, life == nullptr ? no_table_ : life->model, habits);
    } else {
      request = client::delete_table(table);
    }
    if (life != nullptr && random_.one_in(10))
      request.mutable_conditions()->set_epoch(life->keys.back().epoch());
    if (random_.one_in(5)) {
      request.mutable_key()->set_name(std::to_string(random_.below(12)));
      // A careless client states a time that the server's clock may not have reached.
      const Milliseconds time = random_.one_in(8) ? stage_.latest_time() : stage_.earliest_time();
      if (random_.one_in(2)) request.mutable_key()->set_first_sent(time);
    }

    Auditor::Command* enrolled = auditor_.enrol(std::move(request), actor.player());
    if (enrolled == nullptr) return;
    if (enrolled->request.has_key()) named_.push_back(enrolled);
    actor.command(*enrolled);
  }

  void disconnect(Actor& actor) {
    if (!actor.disconnect()) return;
    ++events_["disconnect"];
    if (random_.one_in(10)) actor.stay_offline(random_.below(3 * kShortKeyLife));
  }

  void stall(Actor& actor) {
    ++events_["reader stalled"];
    actor.stop_reading(random_.one_in(2) ? kLongestDelay : random_.below(kLongestDelay));
  }

  // Lets a little happen, or at times a lot.
  void proceed() {
    if (random_.one_in(80)) {
      run_for(random_.below(kLongPause));
    } else if (scenario_.is_cluster() && random_.one_in(8)) {
      run_for(random_.below(2 * scenario_.lease));
    } else if (random_.one_in(4)) {
      run_for(1 + random_.below(40));
    } else {
      for (std::size_t left = random_.below(25); left != 0 && step();) --left;
    }
  }

  bool step() {
    require(++steps_ < kMaxSteps, "the work comes to an end");
    // The server's tasks get about half of the turns.
    if (random_.one_in(2) && step_server()) return true;
    const std::size_t first = random_.below(actors_.size());
    for (std::size_t index = 0; index < actors_.size(); ++index) {
      if (actors_[(first + index) % actors_.size()].step()) return true;
    }
    return step_server();
  }

  bool step_server() {
    return std::ranges::any_of(greedy_, &GreedyWatcher::step) || servers_->step() ||
           network_.step();
  }

  void run_for(Milliseconds duration) {
    const Milliseconds end = stage_.now + duration;
    while (stage_.now < end) {
      while (step()) {
      }
      Milliseconds next = std::min({end, servers_->next_step(), network_.next_step()});
      for (const Actor& actor : actors_) next = std::min(next, actor.next_step());
      for (const GreedyWatcher& greedy : greedy_) next = std::min(next, greedy.next_step());
      stage_.now = std::max(stage_.now, next);
      servers_->follow_clock();
    }
  }

  void come_to_rest() {
    stage_.has_faults = false;
    const Milliseconds deadline = stage_.now + kPatience;
    while (!servers_->has_recovered()) {
      require(stage_.now < deadline, "every node gets a lease again");
      run_for(kLongestLease);
    }
    do {
      require(stage_.now < deadline, "every request ends, and every watch catches up");
      run_for(kLongestDelay);
      while (step()) {
      }
    } while (!std::ranges::all_of(actors_, &Actor::is_at_rest));
    for (GreedyWatcher& greedy : greedy_) greedy.leave();
  }

  void check() {
    auditor_.check_refusals();
    std::vector<v1::SnapshotPart> live;
    for (const std::string& table : tables_) {
      TestClient before(servers_->server_of(table));
      auditor_.check_table(table, live.emplace_back(before.look(table)));
      for (const Actor& actor : actors_) actor.check_mirror(table, live.back());
      check_records(stage_, before, table);
      check_allowances(before, table);
    }
    servers_->restart();
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      TestClient after(servers_->server_of(tables_[index]));
      require(same(after.look(tables_[index]), live[index]),
              "a reloaded table equals the live one");
      check_records(stage_, after, tables_[index]);
      check_allowances(after, tables_[index]);
    }
  }

  void check_allowances(TestClient& client, const std::string& table) {
    const Auditor::Life* life = auditor_.current(table);
    if (life == nullptr || !life->model.settings().allowances()) return;
    for (const char* owner : kOwners) {
      require(same(client.call(client::get_allowance(table, owner)).allowance(),
                   life->model.allowance(owner)),
              "an allowance is what its grants and losses make of it");
    }
    ++events_["allowances compared"];
  }

  Random& random_;
  Events& events_;
  const Scenario scenario_;
  Auditor auditor_;
  Stage stage_;
  std::unique_ptr<Servers> servers_;
  Network network_;
  const Model no_table_{};
  std::vector<std::string> tables_;
  std::deque<Actor> actors_;
  std::deque<GreedyWatcher> greedy_;
  // The commands with a named key, which any client of the same subject may send again.
  std::vector<Auditor::Command*> named_;
  std::size_t steps_ = 0;
};

}  // namespace

std::uint64_t simulate(Random& random, Events& events) { return Simulation(random, events).run(); }

}  // namespace baize::tests
