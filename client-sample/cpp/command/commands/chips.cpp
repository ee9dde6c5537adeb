#include <fmt/format.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/failure.hpp"
#include "command/output/records.hpp"
#include "command/process.hpp"

namespace baize::command {
namespace {

void place(const Arguments& arguments, Context& context) {
  client::Placement chip{arguments.at("X").number(), arguments.at("Y").number()};
  if (const Word* radius = arguments.find("RADIUS")) chip.radius = radius->number();
  if (const Word* value = arguments.find("--value")) chip.value = value->whole();
  if (const Word* owner = arguments.find("--owner")) chip.owner = owner->text();
  if (const Word* tag = arguments.find("--tag")) chip.tag = tag->text();
  const Change change =
      make_change(context, arguments, client::place(table_of(arguments), std::move(chip)));
  const std::uint64_t id = change.reply.change().first_id();
  print_change(context, change, {{"id", Value::whole(id)}}, fmt::format("Placed chip {}", id));
}

void move(const Arguments& arguments, Context& context) {
  const std::uint64_t id = arguments.at("ID").whole();
  const double x = arguments.at("X").number();
  const double y = arguments.at("Y").number();
  const Change change =
      make_change(context, arguments, client::move_chip(table_of(arguments), id, x, y));
  print_change(context, change, {{"id", Value::whole(id)}}, fmt::format("Moved chip {}", id));
}

v1::Request removal_of(const Arguments& arguments) {
  std::vector<std::uint64_t> ids;
  for (const Word& id : arguments.all("ID")) ids.push_back(id.whole());
  const v1::Filter filter = filter_of(arguments);
  const bool filtered = filter.has_zone() || filter.has_owner() || filter.has_tag();
  const bool all = arguments.has("--all");
  if (int{!ids.empty()} + int{filtered} + int{all} != 1) {
    throw UsageError("say what to remove in one way: ids, or --zone, --owner and --tag, or --all");
  }
  const std::string& table = table_of(arguments);
  if (all) return client::remove_all(table);
  return filtered ? client::remove_matching(table, filter) : client::remove_chips(table, ids);
}

void remove(const Arguments& arguments, Context& context) {
  const Change change = make_change(context, arguments, removal_of(arguments));
  const v1::ChangeResult& result = change.reply.change();
  std::vector<Record> totals;
  for (const v1::OwnerTotal& total : result.removed()) totals.push_back(owner_total_record(total));
  if (result.removed_truncated()) {
    tell(fmt::format("only the first {} totals by zone and owner are listed", totals.size()));
  }
  const Record sums = {{"count", Value::whole(result.removed_count())},
                       {"value", Value::whole(result.removed_value())},
                       {"truncated", Value::flag(result.removed_truncated())}};
  print_report(
      context.output,
      {sums + change.record,
       change.sentence("Removed " + describe_total(result.removed_count(), result.removed_value())),
       "totals", columns_of(owner_total_record({})), std::move(totals)});
}

}  // namespace

Command place_command() {
  return {
      "place",
      "Drop one chip at a point",
      changing({table_parameter(), required("X", "Its centre"), required("Y", "Grows downward"),
                Parameter{"RADIUS", "From 0.0001 to 10000"},
                option("--value", "VALUE", "What it is worth, a whole number [0]"),
                option("--owner", "OWNER", "Whose it is"),
                option("--tag", "TAG", "Any text of up to 64 bytes")}),
      {"baize place demo 3 -.5 1", "baize place demo 4 2 1 --value 25 --owner ann --key bet-17"},
      place};
}

Command move_command() {
  return {"move",
          "Lift a chip and drop it on top at another point",
          changing({table_parameter(), required("ID", "The chip"), required("X", "Its new centre"),
                    required("Y", "Grows downward")}),
          {"baize move demo 7 -2.5 4"},
          move};
}

Command remove_command() {
  return {"remove",
          "Remove chips, and total them by zone and owner",
          changing({table_parameter(), Parameter{"ID", "The chips to remove", Times::kAny},
                    option("--zone", "ZONE", "Those that count for this zone, or with '' for none"),
                    option("--owner", "OWNER", "Those of this owner"),
                    option("--tag", "TAG", "Those with this tag"),
                    Parameter{"--all", "Clear the table"}}),
          {"baize remove demo 7 8 9", "baize remove demo --zone banker --owner ann",
           "baize remove demo --all"},
          remove};
}

}  // namespace baize::command
