#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

#include "baize/wire/text.hpp"
#include "command/commands/commands.hpp"
#include "command/commands/common.hpp"
#include "command/failure.hpp"
#include "command/output/events.hpp"
#include "command/output/text.hpp"
#include "command/picture/picture.hpp"
#include "command/process.hpp"

namespace baize::command {
namespace {

// How soon an idle watch notices a signal or a closed pipe.
constexpr std::chrono::milliseconds kWatchTick{100};

v1::Summary summary_of(const client::Mirror& mirror) {
  v1::Summary summary;
  *summary.mutable_counts() = mirror.counts();
  *summary.mutable_round() = mirror.round();
  *summary.mutable_settings() = mirror.settings();
  for (const auto& [number, zone] : mirror.zones()) {
    *summary.add_zones() = zone;
    *summary.add_totals() = mirror.totals().at(number);
  }
  return summary;
}

std::vector<const v1::Chip*> chips_of(const client::Mirror& mirror) {
  std::vector<const v1::Chip*> chips;
  chips.reserve(mirror.chips().size());
  for (const v1::Chip& chip : mirror.chips()) chips.push_back(&chip);
  return chips;
}

void watch(const Arguments& arguments, Context& context) {
  EventPrinter printer(context.output);
  bool deleted = false;
  std::optional<v1::Refusal> ending;
  client::WatchHandlers handlers;
  handlers.on_snapshot = [&printer](const client::Mirror& mirror) {
    printer.snapshot(mirror.cursor(), summary_of(mirror), chips_of(mirror));
  };
  handlers.on_update = [&](const client::Mirror& /*mirror*/, const v1::Update& update) {
    printer.update(update);
    deleted = update.deleted();
  };
  handlers.on_caught_up = [&printer](const client::Mirror& mirror) {
    printer.caught_up(mirror.sequence());
  };
  handlers.on_ended = [&ending](const v1::Refusal& reason) { ending = reason; };

  catch_stop_signals();
  context.server.report_outages();
  client::Client& client = context.server.client();
  client.watch(table_of(arguments), handlers);
  const auto over = [&] { return deleted || ending || stop_requested(); };
  while (!client.run_until(over, kWatchTick)) {
    if (output_abandoned()) return;
  }
  if (ending && !deleted) throw Failure(context.server.explain(*ending));
}

// No viewer would open SVG under the name of another format.
void refuse_other_formats(const std::string& path) {
  std::filesystem::path file(path);
  const std::string ending = capitals(file.extension().string());
  for (const char* other : {".PNG", ".JPG", ".JPEG", ".GIF", ".WEBP", ".BMP", ".TIF", ".TIFF",
                            ".AVIF", ".PDF", ".EPS", ".SVGZ", ".CSV", ".JSON"}) {
    if (ending != other) continue;
    throw UsageError(fmt::format(
        "render writes SVG, not {}: name the file {}, and open it in a browser or convert it",
        ending.substr(1), quote(file.replace_extension(".svg").string())));
  }
}

// A snapshot shows the table at one moment, which the pages of a list do not.
void render(const Arguments& arguments, Context& context) {
  const std::string& table = table_of(arguments);
  const std::string& path = arguments.at("FILE").bytes();
  refuse_other_formats(path);
  client::Client& client = context.server.client();
  std::optional<v1::Refusal> ending;
  client::WatchHandlers handlers;
  handlers.on_snapshot = [&](const client::Mirror& /*mirror*/) { client.unwatch(table); };
  handlers.on_ended = [&ending](const v1::Refusal& reason) { ending = reason; };
  const auto mirror = client.watch(table, handlers);
  context.server.wait([&] { return mirror->valid() || ending; });
  if (ending) throw Failure(context.server.explain(*ending));

  write_file(path, draw_table(table, summary_of(*mirror), chips_of(*mirror)));
  if (path == "-") return;
  print_result(context.output,
               {{"file", Value::bytes(path)},
                {"table", Value::text(table)},
                {"sequence", Value::whole(mirror->sequence())},
                {"chips", Value::whole(mirror->chips().size())},
                {"zones", Value::whole(mirror->zones().size())}},
               fmt::format("Drew {} and {} in {}.", counted(mirror->chips().size(), "visible chip"),
                           counted(mirror->zones().size(), "zone"), wire::printable(path)));
}

}  // namespace

Command watch_command() {
  return {"watch",
          "Print each change to a table as it happens, until Ctrl-C",
          {table_parameter()},
          {"baize watch demo", "baize watch demo --format json | grep '\"event\":\"covered\"'"},
          watch};
}

Command render_command() {
  return {"render",
          "Draw the visible chips and the zones as SVG",
          {table_parameter(), required("FILE", "The file to write, or - for standard output")},
          {"baize render demo demo.svg"},
          render};
}

}  // namespace baize::command
