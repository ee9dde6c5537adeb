#include "baize/client/requests.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/output/records.hpp"

namespace baize::command {
namespace {

void create(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const Change change = make_change(context, arguments, client::create_table(table));
  print_change(context, change, {}, "Created table " + table);
}

void erase(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const Change change = make_change(context, arguments, client::delete_table(table));
  print_change(context, change, {}, "Deleted table " + table);
}

Record table_record(const v1::TableEntry& table) {
  return Record{{"table", Value::text(table.name())},
                {"sequence", Value::whole(table.sequence())}} +
         counts_record(table.counts());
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
          "Make an empty table",
          changing({required("TABLE", "1 to 64 of A-Z a-z 0-9 . _ -")}),
          {"baize create demo"},
          create};
}

Command tables_command() {
  return {"tables", "List the tables", {}, {"baize tables", "baize tables --format json"}, list};
}

Command delete_command() {
  return {"delete",
          "Delete a table with its chips",
          changing({table_parameter()}),
          {"baize delete demo"},
          erase};
}

}  // namespace baize::command
