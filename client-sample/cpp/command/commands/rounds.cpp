#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/failure.hpp"
#include "command/output/records.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

std::chrono::milliseconds time_limit(const Word& word) {
  // The protocol has 32 bits of milliseconds.
  constexpr double kMaxSeconds = 4'294'967;
  const double seconds = word.number();
  if (seconds < 0.001 || seconds > kMaxSeconds) {
    word.refuse(fmt::format("from 0.001 to {}", decimal(kMaxSeconds)));
  }
  return std::chrono::milliseconds(std::llround(seconds * 1000));
}

void open(const Arguments& arguments, Context& context) {
  client::Opening opening{.clear = arguments.has("--clear")};
  if (const Word* seconds = arguments.find("--seconds")) opening.time_limit = time_limit(*seconds);
  Change change = make_change(context, arguments, client::open_round(table_of(arguments), opening));

  const v1::ChangeResult& result = change.reply.change();
  const Record round = {{"round", Value::whole(change.reply.round())}};
  const Field deadline = {"deadline", time_value(result.deadline())};
  std::string sentence = fmt::format("Opened round {}", change.reply.round());
  if (opening.time_limit.count() > 0) {
    sentence += fmt::format(" for {} s",
                            decimal(std::chrono::duration<double>(opening.time_limit).count()));
  }
  // A server of release 0.1.0 does not give the deadline.
  if (result.deadline() != 0) sentence += ", until " + deadline.value.for_terminal();
  if (opening.clear)
    sentence += ", and removed " + describe_total(result.removed_count(), result.removed_value());
  // CSV has room for one kind of row, and what a script wants here is the round.
  if (context.output.format == Format::kCsv) {
    change.record.push_back(deadline);
    print_change(context, change, round, sentence);
  } else {
    print_removal(context, change, round, sentence, {deadline});
  }
}

void seal(const Arguments& arguments, Context& context) {
  // The round's time limit may have sealed it already, which is no failure.
  const v1::Request request =
      with_options(client::seal(table_of(arguments)), arguments, RoundState::kOpenOrSealed);
  const Change change(request, context.server.call(request));
  const std::uint64_t round = change.reply.round();
  print_change(context, change, {{"round", Value::whole(round)}},
               fmt::format("Sealed round {}", round));
}

// The round that --round names, if any, with the outcome that the arguments give it.
v1::Round outcome_of(const Arguments& arguments) {
  const Word* result = arguments.find("RESULT");
  if ((result != nullptr) == arguments.has("--void")) {
    throw UsageError("give either a RESULT or --void");
  }
  v1::Round round;
  round.set_number(round_of(arguments));
  round.set_voided(result == nullptr);
  if (result != nullptr) {
    // An empty word is most likely a script's unset variable, and a result cannot be taken back.
    if (result->text().empty()) result->refuse("some text");
    round.set_result(result->text());
  }
  return round;
}

void announce(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  v1::Round round = outcome_of(arguments);
  v1::Request request = round.voided() ? client::void_round(table, round.number())
                                       : client::announce(table, round.number(), round.result());
  request = with_options(std::move(request), arguments, RoundState::kOpenOrSealed);
  if (round.number() == 0) {
    const v1::Reply current = context.server.call(client::get_summary(table));
    round.set_number(current.summary().round().number());
    request =
        client::in_epoch(client::in_round(std::move(request), round.number()), current.epoch());
  }
  const Change change(request, context.server.call(request));
  print_change(
      context, change, Record{{"round", Value::whole(round.number())}} + outcome_record(round),
      round.voided()
          ? fmt::format("Made round {} void", round.number())
          : fmt::format("Announced {} for round {}", quote(round.result()), round.number()));
}

void allow(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const client::Grant grant{arguments.at("OWNER").text(), arguments.at("VALUE").whole()};
  // The options are read first, so that wrong usage is found before anything is sent.
  std::uint64_t round = round_of(arguments);
  v1::Request request = with_options(client::grant_allowances(table, round, {grant}), arguments);
  if (round == 0) {
    round = context.server.call(client::get_summary(table)).summary().round().number();
    request = client::in_open_round(std::move(request), round);
  }
  const Change change(request, context.server.call(request));

  const auto& allowances = change.reply.change().earlier_allowances();
  const v1::Allowance earlier = allowances.empty() ? v1::Allowance() : allowances[0];
  print_change(
      context, change,
      {{"owner", Value::text(grant.owner)},
       {"allowance", Value::whole(grant.value)},
       {"earlier", Value::whole(earlier.value())},
       {"stake", Value::whole(earlier.stake())},
       {"round", Value::whole(round)}},
      fmt::format("Allowed {} {} in round {}, in place of {}; their stake is {}",
                  quote(grant.owner), grant.value, round, earlier.value(), earlier.stake()));
}

}  // namespace

Command open_command() {
  return {"open",
          "Start the next round, and open betting",
          changing({table_parameter(), option("--seconds", "SECONDS", "Seal it after this long"),
                    Parameter{"--clear", "Remove every chip first"}}),
          {"baize open demo", "baize open demo --seconds 20 --clear"},
          open};
}

Command seal_command() {
  return {"seal",
          "End betting, and keep the totals as they stand",
          changing({table_parameter()}, RoundState::kOpenOrSealed),
          {"baize seal demo", "baize seal demo --note 'no more bets'"},
          seal};
}

Command announce_command() {
  return {"announce",
          "Give the sealed round its result, or make the round void",
          changing({table_parameter(),
                    Parameter{"RESULT", "Up to 1 KiB of text, which cannot be changed"},
                    Parameter{"--void", "In place of a result; it also seals the round"}},
                   RoundState::kOpenOrSealed),
          {"baize announce demo 'banker wins'", "baize announce demo --void --round 3"},
          announce};
}

Command allow_command() {
  return {"allow",
          "Set how much an owner may stake in the open round, on a table with allowances",
          changing({table_parameter(), required("OWNER", "Whose allowance it is"),
                    required("VALUE", "The whole allowance, and not an addition to it")}),
          {"baize allow demo ann 500", "baize allow demo ann 800 --round 3 --key top-up-17"},
          allow};
}

}  // namespace baize::command
