// Many clients race for the room under a table's rules while its server is killed. Afterwards all
// their results are played in the order of the sequence numbers, against plain sums.

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <deque>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "durability/crowd.hpp"
#include "durability/server_process.hpp"
#include "durability/setting.hpp"
#include "store/scratch.hpp"

namespace baize::durability {
namespace {

constexpr std::uint64_t kZoneMax = 120;
constexpr std::uint64_t kZoneMaxTotal = 300;
constexpr std::uint64_t kAllowance = 150;
constexpr std::size_t kOwners = 6;
constexpr std::size_t kBetsPerRound = 150;

// The result of one bet, or with no zone of one opening.
struct Play {
  client::Throw chip;
  v1::Reply reply;
};

// The stakes of one round.
class Sums {
 public:
  // Gives the most that the owner may still bet on the zone.
  std::uint64_t room(const client::Throw& chip) {
    const std::string rival = chip.zone == "dragon" ? "tiger" : "dragon";
    if (chip.zone != "tie" && stakes_[{rival, chip.owner}] != 0) return 0;
    return std::min({kZoneMax - stakes_[{chip.zone, chip.owner}], kZoneMaxTotal - zones_[chip.zone],
                     kAllowance - owners_[chip.owner]});
  }

  void add(const client::Throw& chip) {
    stakes_[{chip.zone, chip.owner}] += chip.value;
    zones_[chip.zone] += chip.value;
    owners_[chip.owner] += chip.value;
    value_ += chip.value;
  }

  std::uint64_t value() const { return value_; }

 private:
  std::map<std::pair<std::string, std::string>, std::uint64_t> stakes_;
  std::map<std::string, std::uint64_t> zones_;
  std::map<std::string, std::uint64_t> owners_;
  std::uint64_t value_ = 0;
};

class Race {
 public:
  Race(const std::string& address, std::uint64_t seed) : random_(seed) {
    for (int count = 0; count < 16; ++count) clients_.emplace_back(loop_, address, kEager);
    std::vector<v1::Zone> zones;
    for (const std::string name : kZones) {
      const double x = 20.0 * static_cast<double>(zones.size());
      zones.push_back(client::zone(name, client::polygon({{x, 0}, {x + 19, 0}, {x, 19}})));
      zones.back().set_max(kZoneMax);
      zones.back().set_max_total(kZoneMaxTotal);
      if (name != "tie") zones.back().set_group("side");
    }
    v1::Settings settings;
    settings.set_allowances(true);
    EXPECT_TRUE(clients_[0].call(client::create_table("t", zones, settings)).accepted());
    plays_.push_back({{}, clients_[0].call(opening()).reply});
    for (client::Client& client : clients_) {
      for (int count = 0; count < 4; ++count) play(client);
    }
  }

  void run(std::size_t results) {
    const std::size_t goal = plays_.size() + results;
    ASSERT_TRUE(loop_.run_until([&] { return plays_.size() >= goal; }, kPatience));
  }

  // Lets every bet end, and gives the totals of a last opening.
  std::vector<Play> finish() {
    is_finishing_ = true;
    const auto is_idle = [](const client::Client& client) { return client.unfinished() == 0; };
    EXPECT_TRUE(loop_.run_until([&] { return std::ranges::all_of(clients_, is_idle); }, kPatience));
    plays_.push_back({{}, clients_[0].call(opening()).reply});
    return plays_;
  }

  std::size_t repeated_keys() const {
    return std::ranges::count_if(plays_,
                                 [](const Play& play) { return play.reply.repeated_key(); });
  }

 private:
  static constexpr std::array kZones{"dragon", "tiger", "tie"};

  static v1::Request opening() {
    client::Opening opening{.clear = true};
    for (std::size_t owner = 0; owner < kOwners; ++owner)
      opening.grants.push_back({std::to_string(owner), kAllowance});
    return client::open_round("t", opening);
  }

  void play(client::Client& client) {
    if (is_finishing_) return;
    client::Throw chip;
    if (++sent_ % kBetsPerRound != 0) {
      chip = {kZones.at(random_() % kZones.size()), 1, 1 + random_() % 30,
              std::to_string(random_() % kOwners)};
    }
    client.send(chip.zone.empty() ? opening() : client::throw_chip("t", chip),
                [this, &client, chip](const client::Result& result) {
                  EXPECT_TRUE(result.accepted() || result.outcome == client::Outcome::kRefused);
                  plays_.push_back({chip, result.reply});
                  play(client);
                });
  }

  std::mt19937_64 random_;
  client::EventLoop loop_;
  std::deque<client::Client> clients_;
  std::vector<Play> plays_;
  std::size_t sent_ = 0;
  bool is_finishing_ = false;
};

// A refusal has the sequence number of the last command that it saw.
void check_in_order(std::vector<Play> plays) {
  std::ranges::sort(plays, {}, [](const Play& play) {
    return std::pair(play.reply.sequence(), play.reply.has_refusal());
  });
  Sums sums;
  std::uint64_t sequence = 1;
  std::set<v1::Code> codes;
  for (const auto& [chip, reply] : plays) {
    SCOPED_TRACE(reply.ShortDebugString());
    if (!reply.has_refusal()) ++sequence;
    ASSERT_EQ(reply.sequence(), sequence);
    if (chip.zone.empty()) {
      ASSERT_EQ(reply.change().removed_value(), sums.value());
      sums = {};
    } else if (reply.has_refusal()) {
      ASSERT_GT(chip.value, sums.room(chip));
      ASSERT_EQ(reply.refusal().room(), sums.room(chip));
      codes.insert(reply.refusal().code());
    } else {
      ASSERT_LE(chip.value, sums.room(chip));
      sums.add(chip);
    }
  }
  EXPECT_EQ(codes, (std::set{v1::CODE_OVER_MAX, v1::CODE_OVER_MAX_TOTAL, v1::CODE_GROUP_CONFLICT,
                             v1::CODE_OVER_ALLOWANCE}));
}

TEST(Kill, LetsNoStakePassARuleAndRefusesNoBetThatFits) {
  const std::uint64_t kills = setting("BAIZE_TEST_KILLS", 8);
  const std::uint64_t seed = setting("BAIZE_TEST_FIRST_SEED", 1);
  std::mt19937_64 random(seed);
  const store::Scratch scratch;
  ServerProcess server(scratch.folder(), {"--journal-slack-bytes", "0"});
  server.start();
  Race race(server.address(), seed);

  // The kills go on until one has fallen between a commit and its reply.
  std::uint64_t kill = 0;
  for (; (kill < kills || race.repeated_keys() == 0) && !HasFailure(); ++kill) {
    ASSERT_LT(kill, kills + 300) << "no command was answered from its key";
    race.run(100 + random() % 1'000);
    server.end(SIGKILL);
    server.start();
  }
  const std::vector<Play> plays = race.finish();
  server.end(SIGTERM);
  check_in_order(plays);
  std::cout << kill << " kills, " << plays.size() << " commands, " << race.repeated_keys()
            << " answered from their keys\n";
}

}  // namespace
}  // namespace baize::durability
