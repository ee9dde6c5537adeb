#include <cstdint>
#include <limits>

#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/commands/shapes.hpp"
#include "command/failure.hpp"

namespace baize::command {
namespace {

void set(const Arguments& arguments, Context& context) {
  const std::string& name = arguments.at("NAME").text();
  v1::Zone zone = client::zone(name, shape_of(arguments, Points::kRefused));
  if (const Word* priority = arguments.find("--priority")) zone.set_priority(priority->integer());
  if (const Word* accepts = arguments.find("--accepts")) {
    zone.set_accepts(accepts->choice<v1::Contact>({{"touch", v1::CONTACT_TOUCH},
                                                   {"center", v1::CONTACT_CENTER},
                                                   {"inside", v1::CONTACT_INSIDE}}));
  }
  if (const Word* budget = arguments.find("--budget")) {
    zone.set_budget(
        static_cast<std::uint32_t>(budget->whole(0, std::numeric_limits<std::uint32_t>::max())));
  }
  zone.set_stack(arguments.has("--stack"));
  if (const Word* min = arguments.find("--min")) zone.set_min(min->whole());
  if (const Word* max = arguments.find("--max")) zone.set_max(max->whole());
  if (const Word* total = arguments.find("--max-total")) zone.set_max_total(total->whole());
  if (const Word* group = arguments.find("--group")) zone.set_group(group->text());
  const Change change =
      make_change(context, arguments, client::set_zones(table_of(arguments), {zone}));
  print_change(context, change, {{"zone", Value::text(name)}}, "Set zone " + quote(name));
}

void remove_zone(const Arguments& arguments, Context& context) {
  const std::string& name = arguments.at("NAME").text();
  const Change change =
      make_change(context, arguments, client::remove_zones(table_of(arguments), {name}));
  print_change(context, change, {{"zone", Value::text(name)}}, "Removed zone " + quote(name));
}

}  // namespace

Command zone_command() {
  const Parameter name = required("NAME", "The zone's name, of up to 64 bytes");
  const Command setting = {
      "set",
      "Add a zone, or replace the one of that name",
      changing({table_parameter(), name, required("SHAPE", "circle, rect or polygon"),
                Parameter{
                    "NUMBERS",
                    "X Y RADIUS; or X Y WIDTH HEIGHT from the least corner; or X Y for each point, "
                    "with / between rings",
                    Times::kAny},
                option("--priority", "NUMBER", "A chip counts for the highest that accepts it [0]"),
                option("--accepts", "CONTACT",
                       "The weakest contact that counts: touch, center or inside [center]"),
                option("--budget", "COUNT",
                       "Past this many visible chips, throws land on them [no budget]"),
                Parameter{"--stack", "Throws land on the zone's centre"},
                option("--min", "VALUE", "The least that an owner may stake here [no limit]"),
                option("--max", "VALUE", "The most that an owner may stake here [no limit]"),
                option("--max-total", "VALUE", "The most for all owners together [no limit]"),
                option("--group", "GROUP", "An owner may bet on only one zone of a group")}),
      {"baize zone set demo banker rect -10 0 20 8",
       "baize zone set demo tie circle 0 0 3 --priority 1 --accepts touch",
       "baize zone set demo dragon polygon 0 0 9 0 0 6 --min 25 --max 5000 --group winner"},
      set};
  const Command removing = {"remove",
                            "Remove a zone and leave its chips",
                            changing({table_parameter(), name}),
                            {"baize zone remove demo tie"},
                            remove_zone};
  return {.name = "zone",
          .summary = "Set or remove a zone",
          .examples = {setting.examples.front(), removing.examples.front()},
          .subcommands = {setting, removing}};
}

}  // namespace baize::command
