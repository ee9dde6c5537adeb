#include <fmt/format.h>

#include <string>
#include <string_view>

#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/failure.hpp"
#include "command/input/layout.hpp"
#include "command/output/records.hpp"
#include "command/process.hpp"
#include "command/refusals.hpp"

namespace baize::command {
namespace {

// The file that --layout names. Its failures say where in it the mistake is.
class LayoutFile {
 public:
  // `consequence` ends the message of a failure, such as "nothing was created".
  LayoutFile(const Arguments& arguments, std::string_view consequence)
      : path_(arguments.at("--layout").bytes()), consequence_(consequence), layout_(load()) {}

  const Layout& layout() const { return layout_; }

  // Sends a command that was made from the layout.
  Change send(Connection& server, const v1::Request& request) const {
    const client::Result result = server.attempt(request);
    if (result.accepted()) return {request, result.reply};
    const std::string place = layout_.place_of(result.refusal().field());
    if (place.empty()) throw server.failure_of(request, result);
    throw failure(place + ": " + bare_message(result.refusal()));
  }

 private:
  Layout load() const {
    const std::string bytes = read_file(path_);
    try {
      return Layout(bytes);
    } catch (const Failure& mistake) {
      throw failure(mistake.what());
    }
  }

  Failure failure(std::string_view problem) const {
    return Failure(fmt::format("{}: {}; {}", input_name(path_), problem, consequence_));
  }

  std::string path_;
  std::string_view consequence_;
  Layout layout_;
};

Change create_from_layout(const Arguments& arguments, Context& context) {
  const LayoutFile file(arguments, "nothing was created");
  const v1::Request request =
      client::create_table(table_of(arguments), file.layout().zones(), file.layout().settings());
  return file.send(context.server, with_options(request, arguments));
}

void create(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const Change change = arguments.has("--layout")
                            ? create_from_layout(arguments, context)
                            : make_change(context, arguments, client::create_table(table));
  print_change(context, change, {}, "Created table " + table);
}

void replace_layout(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const LayoutFile file(arguments, "nothing was changed");
  const v1::Request request =
      client::replace_settings(table, file.layout().settings(), file.layout().zones());
  print_change(context, file.send(context.server, with_options(request, arguments)), {},
               "Replaced the zones and settings of table " + table);
}

void erase(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  v1::Request request = client::delete_table(table);
  request.mutable_delete_table()->set_damaged(arguments.has("--damaged"));
  const Change change = make_change(context, arguments, request);
  print_change(context, change, {}, "Deleted table " + table);
}

Record table_record(const v1::TableEntry& table) {
  return Record{{"table", Value::text(table.name())},
                {"sequence", Value::whole(table.sequence())}} +
         counts_record(table.counts()) + round_record(table.round());
}

void list(const Arguments& /*arguments*/, Context& context) {
  Listing listing(context.output, columns_of(table_record({})));
  context.server.call_paged(client::list_tables(), [&listing](const v1::Reply& page) {
    for (const v1::TableEntry& table : page.tables().tables()) listing.add(table_record(table));
  });
  listing.finish("No tables.");
}

}  // namespace

Command create_command() {
  return {"create",
          "Make a table, empty or from a layout",
          changing({required("TABLE", "1 to 64 of A-Z a-z 0-9 . _ -"),
                    option("--layout", "FILE", "Its zones and settings, in JSON")}),
          {"baize create demo", "baize create baccarat-1 --layout baccarat.json"},
          create};
}

Command set_command() {
  return {"set",
          "Replace all of a table's zones and settings, and leave its chips",
          changing({table_parameter(),
                    option("--layout", "FILE", "Its new zones and settings, in JSON; required",
                           Times::kOnce)}),
          {"baize set baccarat-1 --layout high-stakes.json"},
          replace_layout};
}

Command tables_command() {
  return {"tables", "List the tables", {}, {"baize tables", "baize tables --format json"}, list};
}

Command delete_command() {
  return {"delete",
          "Delete a table with its chips; what record_days keeps stays",
          changing({table_parameter(),
                    Parameter{"--damaged", "Give up a table whose stored data is damaged"}}),
          {"baize delete demo"},
          erase};
}

}  // namespace baize::command
