// The commands that read what is on record of a table: its rounds, and their bets.

#include "command/output/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/failure.hpp"
#include "command/input/numeral.hpp"
#include "command/output/text.hpp"
#include "command/process.hpp"

namespace baize::command {
namespace {

// Without --epoch, it asks for the rounds of every table that has had this name.
v1::Request rounds_query(const Arguments& arguments) {
  const std::uint64_t epoch = epoch_of(arguments);
  return client::list_rounds(table_of(arguments), {.epoch = epoch, .all_epochs = epoch == 0});
}

// Lists the newest `wanted` rounds, and asks for no more than that.
void list_rounds(Connection& server, v1::Request query, std::uint64_t wanted, Listing& listing) {
  v1::ListRounds& body = *query.mutable_list_rounds();
  do {
    body.set_page_size(static_cast<std::uint32_t>(
        std::min<std::uint64_t>(wanted, std::numeric_limits<std::uint32_t>::max())));
    const v1::Reply reply = server.call(query);
    for (const v1::RoundRecord& round : reply.rounds().rounds()) {
      listing.add(round_row(round));
      if (--wanted == 0) return;
    }
    body.set_page(reply.rounds().next_page());
  } while (!body.page().empty());
}

void rounds(const Arguments& arguments, Context& context) {
  const Word* last = arguments.find("--last");
  const std::uint64_t wanted = last == nullptr ? kMaxWhole : last->whole(1, kMaxWhole);
  Listing listing(context.output, columns_of(round_row({})));
  try {
    list_rounds(context.server, rounds_query(arguments), wanted, listing);
  } catch (const Failure&) {
    listing.abandon();
    throw;
  }
  listing.finish("No rounds.");
}

// An epoch of 0 stands for the newest table of the name.
struct RoundName {
  std::uint64_t epoch = 0;
  std::uint64_t number = 0;
};

// Returns the rounds whose bets are kept, oldest first. Throws Failure if there is none, since an
// empty export would say that nobody has bet.
std::vector<RoundName> rounds_with_bets(const Arguments& arguments, Connection& server) {
  std::vector<RoundName> names;
  std::uint64_t without_bets = 0;
  server.call_paged(rounds_query(arguments), [&](const v1::Reply& page) {
    for (const v1::RoundRecord& round : page.rounds().rounds()) {
      if (round.has_bets()) {
        names.push_back({round.epoch(), round.number()});
      } else {
        ++without_bets;
      }
    }
  });
  if (names.empty()) {
    throw Failure(fmt::format(
        "table {} keeps no bets; add \"record_days\" to its whole layout and give that to "
        "`baize set`, and they are kept from the next round on",
        table_of(arguments)));
  }
  if (without_bets > 0) {
    tell(fmt::format("this leaves out {} whose bets are not kept", counted(without_bets, "round")));
  }
  std::reverse(names.begin(), names.end());
  return names;
}

// Lists one round's bets, each page as it comes.
void list_bets(Connection& server, const v1::Request& query, Listing& listing) {
  server.call_paged(query, [&listing](const v1::Reply& reply) {
    if (stop_requested()) throw Failure("interrupted");
    const v1::BetPage& page = reply.bets();
    for (const v1::Bet& bet : page.bets()) listing.add(bet_row(page.round(), bet));
  });
}

void bets(const Arguments& arguments, Context& context) {
  client::BetsFilter filter{.key = key_of(arguments)};
  if (const Word* owner = arguments.find("--owner")) filter.owner = owner->text();
  const bool is_one_round = arguments.has("--round");
  const std::vector<RoundName> names =
      is_one_round ? std::vector<RoundName>{{epoch_of(arguments), round_of(arguments)}}
                   : rounds_with_bets(arguments, context.server);

  // An export that is interrupted must get the chance to mark its output as incomplete.
  catch_stop_signals();
  Listing listing(context.output, columns_of(bet_row({}, {})));
  for (std::size_t index = 0; index < names.size(); ++index) {
    filter.epoch = names[index].epoch;
    const std::uint64_t round = names[index].number;
    try {
      list_bets(context.server, client::list_bets(table_of(arguments), round, filter), listing);
    } catch (const Failure& failure) {
      listing.abandon();
      if (is_one_round) throw;
      throw Failure(
          fmt::format("the export is incomplete: it stopped in round {}, after {} of {}: {}", round,
                      index, counted(names.size(), "round"), failure.what()));
    }
  }
  // A dispute may be about a table that has since been deleted and created again.
  listing.finish(is_one_round && filter.epoch == 0
                     ? "No bets. For an earlier table of this name, give --epoch."
                     : "No bets.");
}

}  // namespace

Command rounds_command() {
  return {"rounds",
          "List the rounds on record with their results, newest first",
          {table_parameter(), option("--last", "COUNT", "Only this many of the newest"),
           option("--epoch", "EPOCH", "Only those that were under way in this epoch")},
          {"baize rounds demo --last 20", "baize rounds demo --format csv > rounds.csv"},
          rounds};
}

Command bets_command() {
  return {"bets",
          "List the bets on record, oldest first, of a table that has record_days",
          {table_parameter(), option("--round", "ROUND", "Only those of this round"),
           option("--owner", "OWNER", "Only those of this owner"),
           option("--key", "KEY", "Only those of commands that had this key"),
           option("--epoch", "EPOCH", "Only those of this epoch, as `baize rounds` gives it")},
          {"baize bets demo --round 3 --owner ann", "baize bets demo --format csv > bets.csv"},
          bets};
}

}  // namespace baize::command
