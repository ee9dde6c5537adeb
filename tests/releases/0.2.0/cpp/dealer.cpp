// A game's back end in small: it deals baccarat on a table made from layouts/baccarat.json, and
// bets for a few simulated players. docs/game-guide.md explains each step.

#include <array>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "baize/client/client.hpp"
#include "baize/wire/text.hpp"

namespace {

namespace client = baize::client;
namespace v1 = baize::v1;

constexpr std::chrono::seconds kTimeLimit(10);
constexpr int kBetsPerRound = 60;
constexpr std::array kPlayers = {"ann", "bob", "cho", "dev"};
constexpr std::array kZones = {"player", "banker", "tie", "player pair", "banker pair"};

// What came of the cards.
struct Coup {
  std::string announcement;
  // What a stake of 20 returns on each zone that has not lost, the stake included.
  std::map<std::string, std::uint64_t> returns;
};

// A real game deals cards here.
Coup deal(std::mt19937& random) {
  const std::array<Coup, 3> winners = {{{"player wins", {{"player", 40}}},
                                        {"banker wins", {{"banker", 39}}},
                                        {"tie", {{"tie", 180}, {"player", 20}, {"banker", 20}}}}};
  Coup coup = winners.at(std::discrete_distribution<std::size_t>({446, 459, 95})(random));
  for (const std::string pair : {"player pair", "banker pair"}) {
    if (!std::bernoulli_distribution(0.075)(random)) continue;
    coup.announcement += ", " + pair;
    coup.returns[pair] = 240;
  }
  return coup;
}

// The library has already retried all that is safe to retry, so a failure here ends the game.
v1::Reply must(client::Result result) {
  if (!result.accepted()) throw std::runtime_error(client::describe(result.refusal()));
  return std::move(result.reply);
}

class Dealer {
 public:
  Dealer(std::string_view address, const client::Options& options, std::string table)
      : server_(address, options), table_(std::move(table)) {
    const v1::Reply reply = must(server_.call(client::get_summary(table_)));
    for (const v1::Denomination& chip : reply.summary().settings().denominations())
      values_.push_back(chip.value());
    if (values_.empty()) throw std::runtime_error("the table has no denominations");
  }

  void play_round() {
    open();
    take_bets();
    must(send(client::seal(table_)));  // Accepted too if the time limit has sealed it.
    const Coup coup = deal(random_);
    announce(coup);
    pay(coup);
    sweep(coup);
  }

 private:
  // Each command names the table's life and round, so that none can stray into another.
  client::Result send(v1::Request command) {
    return server_.call(client::in_epoch(client::in_round(std::move(command), round_), epoch_));
  }

  void open() {
    const v1::Reply reply =
        must(server_.call(client::open_round(table_, {.time_limit = kTimeLimit, .clear = true})));
    epoch_ = reply.epoch();
    round_ = reply.round();
  }

  void take_bets() {
    std::discrete_distribution<std::size_t> zone({8, 8, 2, 1, 1});
    for (int count = 0; count < kBetsPerRound; ++count) {
      const client::Throw bet{.zone = kZones.at(zone(random_)),
                              .value = values_.at(random_() % values_.size()),
                              .owner = kPlayers.at(random_() % kPlayers.size())};
      client::Result result = send(client::in_open_round(client::throw_chip(table_, bet), round_));
      if (result.refusal().code() == v1::CODE_SEALED) return;  // The time limit came first.
      must(std::move(result));
    }
  }

  // A round takes only one result, so a dealer that dealt another would stop here, before it paid.
  // The note is for watchers that flash a message, as the inspector does.
  void announce(const Coup& coup) {
    const v1::Request command = client::announce(table_, round_, coup.announcement);
    must(send(client::with_note(command, coup.announcement)));
    std::cout << "Round " << round_ << ": " << coup.announcement << '\n';
  }

  // The sealed totals never change, so a dealer that crashed here could read them again.
  void pay(const Coup& coup) {
    struct Account {
      std::uint64_t staked = 0;
      std::uint64_t paid = 0;
    };
    std::map<std::string, Account> accounts;
    const v1::Request query = client::get_totals(table_, round_, {.epoch = epoch_});
    must(server_.call_paged(query, [&](const v1::Reply& page) {
      for (const v1::OwnerTotal& bet : page.totals().totals()) {
        Account& account = accounts[bet.owner()];
        account.staked += bet.value();
        if (coup.returns.contains(bet.zone()))
          account.paid += bet.value() * coup.returns.at(bet.zone()) / 20;
      }
    }));
    for (const auto& [owner, account] : accounts) {
      std::cout << "  " << baize::wire::printable(owner) << " staked " << std::setw(5)
                << account.staked << " and is paid " << std::setw(5) << account.paid << '\n';
    }
    std::cout << std::flush;
  }

  // The losers go first. The notes tell clients where to fly the chips.
  void sweep(const Coup& coup) {
    for (const std::string zone : kZones) {
      if (coup.returns.contains(zone)) continue;
      v1::Filter losers;
      losers.set_zone(zone);
      must(send(client::with_note(client::remove_matching(table_, losers), "lost")));
    }
    must(send(client::with_note(client::remove_all(table_), "paid")));
  }

  client::Client server_;
  std::string table_;
  std::vector<std::uint64_t> values_;
  std::mt19937 random_{std::random_device()()};
  std::uint64_t epoch_ = 0;
  std::uint64_t round_ = 0;
};

// 0 unless the text is a number.
unsigned read_count(std::string_view text) {
  unsigned count = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end ? count : 0;
}

}  // namespace

int main(int count, char** words) {
  const unsigned rounds = count == 4 ? read_count(words[3]) : 0;
  if (rounds == 0) {
    std::cerr << "Usage: baize-dealer HOST:PORT TABLE ROUNDS\n"
                 "A server with a secret needs a dealer's token in BAIZE_TOKEN.\n";
    return 2;
  }
  try {
    client::Options options{.retry_first_connection = false};
    if (const char* token = std::getenv("BAIZE_TOKEN")) options.token = token;
    Dealer dealer(words[1], options, words[2]);
    for (unsigned round = 0; round < rounds; ++round) dealer.play_round();
  } catch (const std::exception& error) {
    std::cerr << "baize-dealer: " << error.what() << '\n';
    return 1;
  }
}
