#include "command/commands/common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "baize/client/requests.hpp"
#include "command/failure.hpp"
#include "command/output/records.hpp"

namespace baize::command {
namespace {

std::vector<double> numbers_of(const Arguments& arguments,
                               const std::vector<std::string_view>& names) {
  const std::vector<Word>& words = arguments.all("NUMBERS");
  if (words.size() != names.size()) {
    throw UsageError(fmt::format("a {} takes {} numbers, {}, not {}", arguments.at("SHAPE").text(),
                                 names.size(), fmt::join(names, " "), words.size()));
  }
  std::vector<double> numbers;
  for (std::size_t index = 0; index < names.size(); ++index) {
    numbers.push_back(Word(std::string(names[index]), words[index].bytes()).number());
  }
  return numbers;
}

v1::Shape read_point(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y"});
  return client::point(numbers[0], numbers[1]);
}

v1::Shape read_circle(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y", "RADIUS"});
  return client::circle(numbers[0], numbers[1], numbers[2]);
}

v1::Shape read_rect(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y", "WIDTH", "HEIGHT"});
  return client::rect(numbers[0], numbers[1], numbers[2], numbers[3]);
}

}  // namespace

Parameter table_parameter() { return required("TABLE", "The table's name"); }

const std::string& table_of(const Arguments& arguments) { return arguments.at("TABLE").text(); }

std::vector<Parameter> changing(std::vector<Parameter> parameters) {
  parameters.push_back(
      option("--key", "KEY", "Names this change, so that running it again does not repeat it"));
  return parameters;
}

std::optional<std::string> key_of(const Arguments& arguments) {
  const Word* key = arguments.find("--key");
  if (key == nullptr) return std::nullopt;
  if (key->text().empty() || key->text().size() > kMostKeyBytes) {
    key->refuse(fmt::format("1 to {} bytes", kMostKeyBytes));
  }
  return key->text();
}

std::string Change::sentence(std::string_view what_happened) const {
  return fmt::format("{}{}.", what_happened,
                     reply.repeated_key() ? " (already done under this key)" : "");
}

Change make_change(Context& context, const Arguments& arguments, v1::Request request) {
  if (const auto key = key_of(arguments)) request.mutable_key()->set_name(*key);
  Change change{context.server.call(request), {}};
  // The client's own key repeats after a lost reply, which is nothing to the user.
  if (!request.has_key()) change.reply.clear_repeated_key();
  change.record = {{"table", Value::text(request.table())},
                   {"sequence", Value::whole(change.reply.sequence())},
                   {"repeated", Value::flag(change.reply.repeated_key())}};
  return change;
}

void print_change(const Context& context, const Change& change, const Record& details,
                  std::string_view what_happened) {
  print_result(context.output, details + change.record, change.sentence(what_happened));
}

v1::Filter filter_of(const Arguments& arguments) {
  v1::Filter filter;
  if (const Word* zone = arguments.find("--zone")) filter.set_zone(zone->text());
  if (const Word* owner = arguments.find("--owner")) filter.set_owner(owner->text());
  if (const Word* tag = arguments.find("--tag")) filter.set_tag(tag->text());
  return filter;
}

v1::Shape shape_of(const Arguments& arguments, Points points) {
  using Reader = v1::Shape (*)(const Arguments&);
  const Word& kind = arguments.at("SHAPE");
  const Reader read =
      points == Points::kAllowed
          ? kind.choice<Reader>(
                {{"point", read_point}, {"circle", read_circle}, {"rect", read_rect}})
          : kind.choice<Reader>({{"circle", read_circle}, {"rect", read_rect}});
  return read(arguments);
}

}  // namespace baize::command
