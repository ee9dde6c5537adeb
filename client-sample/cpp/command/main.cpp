#include <unistd.h>

#include <csignal>
#include <exception>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "baize/wire/address.hpp"
#include "baize/wire/text.hpp"
#include "command/bench/bench.hpp"
#include "command/commands/commands.hpp"
#include "command/connection.hpp"
#include "command/failure.hpp"
#include "command/process.hpp"
#include "command/syntax.hpp"
#include "common/variables.hpp"

namespace baize::command {
namespace {

enum ExitStatus { kDone = 0, kFailed = 1, kWrongUsage = 2 };

Command program() {
  return {.name = "baize",
          .summary = "Drop chips on the tables of a Baize server, query them and watch them",
          .examples = {"baize create demo", "baize zone set demo banker rect -10 0 20 8",
                       "baize place demo 3 4 1 --value 25 --owner ann", "baize show demo",
                       "baize render demo demo.svg", "baize help place"},
          .subcommands = {create_command(),   set_command(),    tables_command(), delete_command(),
                          place_command(),    throw_command(),  import_command(), move_command(),
                          remove_command(),   zone_command(),   open_command(),   seal_command(),
                          announce_command(), allow_command(),  show_command(),   totals_command(),
                          rounds_command(),   bets_command(),   chips_command(),  hit_command(),
                          watch_command(),    render_command(), token_command(),  bench_command()}};
}

std::vector<GlobalOption> global_options() {
  return {{option("--server", "HOST:PORT", "The server, or several nodes with commas between"),
           wire::kDefaultAddress},
          {option("--token", "TOKEN", "An access token"), ""},
          {option("--secret-file", "FILE", "The server's secret, to act as a dealer"), ""},
          {Parameter{"--tls", "Connect with TLS"}, ""},
          {option("--tls-ca", "FILE", "The same, trusting these certificates alone"), ""},
          {option("--format", "FORMAT", "table, csv or json"), "table"}};
}

void invoke(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const auto format =
      arguments.at("--format")
          .choice<Format>(
              {{"table", Format::kTable}, {"csv", Format::kCsv}, {"json", Format::kJson}});
  const Word& address = arguments.at("--server");
  if (wire::split_addresses(address.bytes()).empty())
    address.refuse("HOST:PORT, such as 127.0.0.1:7340");

  Connection server(arguments);
  Context context{server, {std::cout, format, isatty(STDOUT_FILENO) != 0}};
  invocation.command->run(arguments, context);
}

ExitStatus run(std::vector<std::string> words) {
  for (const std::string& warning : common::unknown_variable_warnings())
    tell(wire::printable(warning));
  try {
    const Command commands = program();
    if (const auto invocation = parse_command_line(commands, global_options(), std::move(words))) {
      try {
        invoke(*invocation);
      } catch (const UsageError& mistake) {
        throw with_advice(mistake.what(), *invocation);
      }
    }
    std::cout.flush();
    return kDone;
  } catch (const UsageError& mistake) {
    tell(mistake.what());
    return kWrongUsage;
  } catch (const Failure& failure) {
    tell(failure.what());
  } catch (const std::ios::failure&) {
    // A reader such as `head` has all that it wants.
    if (output_abandoned()) return kDone;
    tell("cannot write to standard output; check that its disk has room");
  } catch (const std::exception& error) {
    tell(wire::printable(error.what()));
  }
  return kFailed;
}

}  // namespace
}  // namespace baize::command

int main(int count, char** words) {
  std::signal(SIGPIPE, SIG_IGN);
  std::ios::sync_with_stdio(false);
  std::cout.exceptions(std::ios::badbit);
  return baize::command::run({words + 1, words + count});
}
