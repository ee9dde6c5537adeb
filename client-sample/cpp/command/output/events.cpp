#include "command/output/events.hpp"

#include <fmt/format.h>

#include <string>

namespace baize::command {
namespace {

const Columns& event_columns() {
  static const Columns columns = {
      "sequence", "event",     "id",     "by",     "x",        "y",          "radius",   "value",
      "owner",    "tag",       "state",  "zone",   "contacts", "count",      "shape",    "priority",
      "accepts",  "note",      "budget", "stack",  "round",    "sealed",     "deadline", "min",
      "max",      "max_total", "group",  "result", "void",     "record_days"};
  return columns;
}

// Fields with nothing in them are left out, and text with a space in it is quoted.
std::string event_line(std::uint64_t sequence, std::string_view event, const Record& details) {
  std::string line = fmt::format("{:>6}  {:<12}", sequence, event);
  for (const Field& field : details) {
    if (field.value.is_blank()) continue;
    const std::string text = field.value.for_terminal();
    const bool bare = text.find_first_of(" \"") == std::string::npos;
    line.append(" ").append(field.name).append(bare ? "=" : "=\"");
    for (const char letter : text) line.append(letter == '"' ? "\\" : "").push_back(letter);
    if (!bare) line += '"';
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

void EventPrinter::snapshot(const v1::Cursor& cursor, const v1::Summary& summary,
                            const std::vector<const v1::Chip*>& chips) {
  sequence_ = cursor.sequence();
  zones_ = ZoneNames(summary.zones());
  Record details = counts_record(summary.counts()) + round_record(summary.round());
  if (output_.format == Format::kJson) {
    std::string array = "[";
    for (const v1::Chip* chip : chips) {
      if (array.size() > 1) array += ',';
      array += json_object(chip_record(*chip, zones_));
    }
    details = details + settings_record(summary.settings());
    details.push_back({"epoch", Value::whole(cursor.epoch())});
    details.push_back({"zones", json_array(zone_records(summary))});
    details.push_back({"chips", Value::compound("", array + ']')});
    details = details + rules_record(summary.settings());
  }
  print("snapshot",
        details + outcome_record(summary.round()) + retention_record(summary.settings()));
  output_.stream.flush();
}

void EventPrinter::update(const v1::Update& update) {
  sequence_ = update.sequence();
  if (update.cleared()) print("cleared");
  print_ids("removed", update.removed());
  print_chips("uncovered", update.uncovered());
  print_chips("moved", update.moved());
  print_chips("dropped", update.dropped());
  print_ids("exposed", update.exposed());
  print_ids("partial", update.partial());
  for (const v1::Burial& burial : update.covered()) {
    print("covered", {{"id", Value::whole(burial.id())}, {"by", Value::whole(burial.by())}});
  }
  print_zone_changes(update);
  for (const v1::ZoneTotal& total : update.totals()) {
    print("total", {{"zone", zones_.name(total.zone())},
                    {"count", Value::whole(total.count())},
                    {"value", Value::whole(total.value())}});
  }
  if (update.has_round()) {
    print("round", round_record(update.round()) + outcome_record(update.round()));
  }
  if (!update.note().empty()) print("note", {{"note", Value::bytes(update.note())}});
  if (update.deleted()) print("deleted");
  output_.stream.flush();
}

void EventPrinter::caught_up(std::uint64_t sequence) {
  sequence_ = sequence;
  print("caught_up");
  output_.stream.flush();
}

void EventPrinter::print_chips(std::string_view event, const Repeated<v1::Chip>& chips) {
  for (const v1::Chip& chip : chips) print(event, chip_record(chip, zones_));
}

void EventPrinter::print_ids(std::string_view event,
                             const google::protobuf::RepeatedField<std::uint64_t>& ids) {
  for (const std::uint64_t id : ids) print(event, {{"id", Value::whole(id)}});
}

void EventPrinter::print_zone_changes(const v1::Update& update) {
  for (const std::uint32_t number : update.zones_removed()) {
    print("zone_removed", {{"zone", zones_.name(number)}});
    zones_.remove(number);
  }
  for (const v1::Zone& zone : update.zones_set()) {
    zones_.set(zone);
    print("zone_set", zone_record(zone) + rules_record(zone));
  }
  for (const v1::Reassignment& chip : update.reassigned()) {
    print("reassigned", {{"id", Value::whole(chip.id())},
                         {"zone", zones_.name(chip.zone())},
                         {"contacts", zones_.contacts(chip.contacts())}});
  }
}

void EventPrinter::print(std::string_view event, const Record& details) {
  if (output_.format == Format::kTable) {
    output_.stream << event_line(sequence_, event, details) << '\n';
    return;
  }
  const Record record =
      Record{{"sequence", Value::whole(sequence_)}, {"event", Value::text(event)}} + details;
  if (output_.format == Format::kJson) {
    output_.stream << json_object(record) << '\n';
    return;
  }
  if (!started_) output_.stream << csv_header(event_columns()) << '\n';
  started_ = true;
  output_.stream << csv_row(event_columns(), record, output_.terminal) << '\n';
}

}  // namespace baize::command
