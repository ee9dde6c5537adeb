#include "command/commands/common.hpp"

#include <fmt/format.h>

#include <utility>

#include "baize/client/requests.hpp"
#include "command/failure.hpp"
#include "command/input/numeral.hpp"
#include "command/output/records.hpp"
#include "command/process.hpp"

namespace baize::command {

Parameter table_parameter() { return required("TABLE", "The table's name"); }

const std::string& table_of(const Arguments& arguments) { return arguments.at("TABLE").text(); }

std::vector<Parameter> changing(std::vector<Parameter> parameters, RoundState state) {
  parameters.push_back(
      option("--key", "KEY", "Names this change, so that running it again does not repeat it"));
  parameters.push_back(option("--round", "ROUND",
                              state == RoundState::kOpen
                                  ? "Only in this round, and while it is open"
                                  : "Only in this round"));
  parameters.push_back(option("--note", "NOTE", "Up to 1 KiB that watchers get with the change"));
  return parameters;
}

std::optional<std::string> key_of(const Arguments& arguments) {
  const Word* key = arguments.find("--key");
  if (key == nullptr) return std::nullopt;
  if (key->text().empty() || key->text().size() > kMaxKeyBytes) {
    key->refuse(fmt::format("1 to {} bytes", kMaxKeyBytes));
  }
  return key->text();
}

std::uint64_t round_of(const Arguments& arguments) {
  const Word* round = arguments.find("--round");
  return round == nullptr ? 0 : round->whole(1, kMaxWhole);
}

std::uint64_t epoch_of(const Arguments& arguments) {
  const Word* epoch = arguments.find("--epoch");
  return epoch == nullptr ? 0 : epoch->whole(1, kMaxWhole);
}

v1::Request with_options(v1::Request command, const Arguments& arguments, RoundState state) {
  if (const auto key = key_of(arguments)) command = client::with_key(std::move(command), *key);
  if (const std::uint64_t round = round_of(arguments)) {
    command = state == RoundState::kOpen ? client::in_open_round(std::move(command), round)
                                         : client::in_round(std::move(command), round);
  }
  if (arguments.has("--exposed")) command = client::if_exposed(std::move(command));
  if (const Word* note = arguments.find("--note")) command.set_note(note->bytes());
  return command;
}

Change::Change(const v1::Request& command, v1::Reply acceptance) : reply(std::move(acceptance)) {
  // The client's own key repeats after a lost reply, which is nothing to the user.
  if (!command.has_key()) reply.clear_repeated_key();
  record = {{"table", Value::text(command.table())},
            {"sequence", Value::whole(reply.sequence())},
            {"repeated", Value::flag(reply.repeated_key())}};
}

std::string Change::sentence(std::string_view what_happened) const {
  return fmt::format("{}{}.", what_happened,
                     reply.repeated_key() ? " (already done under this key)" : "");
}

Change make_change(Context& context, const Arguments& arguments, v1::Request request) {
  request = with_options(std::move(request), arguments);
  return {request, context.server.call(request)};
}

void print_change(const Context& context, const Change& change, const Record& details,
                  std::string_view what_happened) {
  print_result(context.output, details + change.record, change.sentence(what_happened));
}

void print_removal(const Context& context, const Change& change, const Record& details,
                   std::string_view what_happened, const Record& last_fields) {
  const v1::ChangeResult& result = change.reply.change();
  std::vector<Record> totals;
  for (const v1::OwnerTotal& total : result.removed()) totals.push_back(owner_total_record(total));
  if (result.removed_truncated()) {
    tell(fmt::format("only the first {} totals by zone and owner are listed", totals.size()));
  }
  const Record sums = {{"count", Value::whole(result.removed_count())},
                       {"value", Value::whole(result.removed_value())},
                       {"truncated", Value::flag(result.removed_truncated())}};
  print_report(context.output,
               {details + sums + change.record, change.sentence(what_happened), "totals",
                columns_of(owner_total_record({})), std::move(totals), last_fields});
}

v1::Filter filter_of(const Arguments& arguments) {
  v1::Filter filter;
  if (const Word* zone = arguments.find("--zone")) filter.set_zone(zone->text());
  if (const Word* owner = arguments.find("--owner")) filter.set_owner(owner->text());
  if (const Word* tag = arguments.find("--tag")) filter.set_tag(tag->text());
  return filter;
}

}  // namespace baize::command
