#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "baize/client/requests.hpp"
#include "baize/wire/text.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/commands/shapes.hpp"
#include "command/output/records.hpp"

namespace baize::command {
namespace {

// People are spared the columns of rules that no zone has. Scripts always get the same columns.
Columns zone_columns(const v1::Summary& summary, Format format) {
  Columns columns = columns_of(zone_record({}, {}));
  if (format != Format::kTable) return columns;
  for (const std::string_view rule : columns_of(rules_record(v1::Zone()))) {
    const auto has_rule = [rule](const v1::Zone& zone) {
      return !field_of(rules_record(zone), rule).is_blank();
    };
    if (std::none_of(summary.zones().begin(), summary.zones().end(), has_rule)) {
      std::erase(columns, rule);
    }
  }
  return columns;
}

// It has no full stop, which could be taken for a part of the result.
std::string result_line(const v1::Round& round) {
  return round.has_result() ? fmt::format("Result: {}\n", wire::printable(round.result())) : "";
}

void show(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const v1::Reply reply = context.server.call(client::get_summary(table));
  const v1::Summary& summary = reply.summary();
  const Record place = {{"table", Value::text(table)},
                        {"epoch", Value::whole(reply.epoch())},
                        {"sequence", Value::whole(reply.sequence())}};
  print_report(context.output,
               {place + counts_record(summary.counts()) + round_record(summary.round()) +
                    settings_record(summary.settings()),
                fmt::format("Table {} at sequence {}: {}.\n{}.\n{}{}", table, reply.sequence(),
                            describe_counts(summary.counts()), describe_round(summary.round()),
                            result_line(summary.round()), describe_settings(summary.settings())),
                "zones", zone_columns(summary, context.output.format), zone_records(summary),
                rules_record(summary.settings()) + outcome_record(summary.round()) +
                    retention_record(summary.settings())});
}

void totals(const Arguments& arguments, Context& context) {
  client::TotalsFilter filter{.epoch = epoch_of(arguments)};
  if (const Word* zone = arguments.find("--zone")) filter.zone = zone->text();
  if (const Word* owner = arguments.find("--owner")) filter.owner = owner->text();
  Listing listing(context.output, columns_of(owner_total_record({})));
  context.server.call_paged(client::get_totals(table_of(arguments), round_of(arguments), filter),
                            [&](const v1::Reply& page) {
                              for (const v1::OwnerTotal& total : page.totals().totals()) {
                                listing.add(owner_total_record(total));
                              }
                            });
  listing.finish("No chips.");
}

void print_chips(Context& context, const v1::Request& query) {
  Listing listing(context.output, columns_of(chip_record({}, {})));
  context.server.call_paged(query, [&listing](const v1::Reply& page) {
    const ZoneNames zones(page.chips().zones());
    for (const v1::Chip& chip : page.chips().chips()) listing.add(chip_record(chip, zones));
  });
  listing.finish("No chips.");
}

void chips(const Arguments& arguments, Context& context) {
  using States = std::vector<v1::State>;
  States states;
  for (const Word& word : arguments.all("--state")) {
    const auto named = word.choice<States>({{"exposed", {v1::STATE_EXPOSED}},
                                            {"partial", {v1::STATE_PARTIAL}},
                                            {"covered", {v1::STATE_COVERED}},
                                            {"visible", {v1::STATE_EXPOSED, v1::STATE_PARTIAL}}});
    states.insert(states.end(), named.begin(), named.end());
  }
  print_chips(context, client::list_chips(table_of(arguments), filter_of(arguments), states));
}

void hit(const Arguments& arguments, Context& context) {
  print_chips(context, client::hit(table_of(arguments), shape_of(arguments, Points::kAllowed)));
}

}  // namespace

Command show_command() {
  return {"show",
          "Show a table's round, settings, counts by state, and zones with their totals",
          {table_parameter()},
          {"baize show demo"},
          show};
}

Command totals_command() {
  return {
      "totals",
      "Total the chips by zone and owner",
      {table_parameter(), option("--round", "ROUND", "As they stood when this round was sealed"),
       option("--epoch", "EPOCH", "The epoch of that round, as `baize rounds` gives it"),
       option("--owner", "OWNER", "Only those of this owner"),
       option("--zone", "ZONE", "Only those that count for this zone, or with '' for none")},
      {"baize totals demo", "baize totals demo --owner ann",
       "baize totals demo --round 3 --format csv > totals.csv"},
      totals};
}

Command chips_command() {
  return {"chips",
          "List chips, bottom first",
          {table_parameter(),
           option("--state", "STATE", "Only exposed, partial, covered or visible ones; may repeat",
                  Times::kAny),
           option("--zone", "ZONE", "Only those that count for this zone, or with '' for none"),
           option("--owner", "OWNER", "Only those of this owner"),
           option("--tag", "TAG", "Only those with this tag")},
          {"baize chips demo --state exposed", "baize chips demo --format csv > chips.csv"},
          chips};
}

Command hit_command() {
  return {"hit",
          "List the chips that a point, circle, rect or polygon touches, topmost first",
          {table_parameter(), required("SHAPE", "point, circle, rect or polygon"),
           Parameter{"NUMBERS",
                     "X Y; or X Y RADIUS; or X Y WIDTH HEIGHT from the least corner; or X Y for "
                     "each point, with / between rings",
                     Times::kAny}},
          {"baize hit demo point 3 -.5", "baize hit demo rect 0 0 10 5 --format json",
           "baize hit demo polygon 0 0 9 0 0 6"},
          hit};
}

}  // namespace baize::command
