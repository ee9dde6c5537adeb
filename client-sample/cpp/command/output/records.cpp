#include "command/output/records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <string_view>
#include <utility>
#include <vector>

#include "baize/wire/text.hpp"
#include "command/output/shape_value.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

// STATE_EXPOSED becomes "exposed". A value from a later protocol has no name.
std::string word_from(const std::string& name) {
  if (name.empty()) return "unknown";
  std::string word = name.substr(name.find('_') + 1);
  for (char& letter : word) letter = static_cast<char>(std::tolower(letter));
  return word;
}

std::uint64_t count_of(const v1::Counts& counts) {
  return counts.exposed() + counts.partial() + counts.covered();
}

// A limit, budget or term of 0 is none.
Value limit_value(std::uint64_t limit) { return limit == 0 ? Value() : Value::whole(limit); }

// A phrase for each of the two limits that is set.
std::vector<std::string> maximum_phrases(std::uint64_t max, std::uint64_t max_total) {
  std::vector<std::string> phrases;
  if (max != 0) phrases.push_back(fmt::format("max {} for each owner", max));
  if (max_total != 0) phrases.push_back(fmt::format("max {} in all", max_total));
  return phrases;
}

std::vector<std::string_view> rights_of(const v1::PlayerRights& rights) {
  std::vector<std::string_view> words;
  if (rights.may_place()) words.emplace_back("place");
  if (rights.may_throw()) words.emplace_back("throw");
  if (rights.may_move()) words.emplace_back("move");
  if (rights.may_remove()) words.emplace_back("remove");
  if (rights.may_pick()) words.emplace_back("pick");
  return words;
}

}  // namespace

ZoneNames::ZoneNames(const Repeated<v1::Zone>& zones) {
  for (const v1::Zone& zone : zones) set(zone);
}

std::string ZoneNames::name_of(std::uint32_t number) const {
  const auto found = names_.find(number);
  return found == names_.end() ? '#' + std::to_string(number) : found->second;
}

Value ZoneNames::name(std::uint32_t number) const {
  return number == 0 ? Value() : Value::text(name_of(number));
}

Value ZoneNames::contacts(const Repeated<v1::ZoneContact>& contacts) const {
  std::map<std::string, std::string> by_name;
  for (const v1::ZoneContact& contact : contacts) {
    by_name[name_of(contact.zone())] = word_for(contact.contact());
  }
  std::string text;
  std::string json = "{";
  for (const auto& [name, word] : by_name) {
    if (!text.empty()) {
      text += ' ';
      json += ',';
    }
    text.append(name).append(":").append(word);
    json.append(json_string(name)).append(":\"").append(word).append("\"");
  }
  return Value::compound(std::move(text), json + '}');
}

std::string word_for(v1::State state) { return word_from(v1::State_Name(state)); }
std::string word_for(v1::Contact contact) { return word_from(v1::Contact_Name(contact)); }

Value time_value(std::uint64_t milliseconds) {
  return milliseconds == 0 ? Value() : Value::moment(milliseconds);
}

Record chip_record(const v1::Chip& chip, const ZoneNames& zones) {
  return {{"id", Value::whole(chip.id())},       {"x", Value::number(chip.x())},
          {"y", Value::number(chip.y())},        {"radius", Value::number(chip.radius())},
          {"value", Value::whole(chip.value())}, {"owner", Value::text(chip.owner())},
          {"tag", Value::text(chip.tag())},      {"state", Value::text(word_for(chip.state()))},
          {"zone", zones.name(chip.zone())},     {"contacts", zones.contacts(chip.contacts())}};
}

Record counts_record(const v1::Counts& counts) {
  return {{"count", Value::whole(count_of(counts))},
          {"exposed", Value::whole(counts.exposed())},
          {"partial", Value::whole(counts.partial())},
          {"covered", Value::whole(counts.covered())},
          {"value", Value::whole(counts.value())}};
}

Record round_record(const v1::Round& round) {
  return {{"round", Value::whole(round.number())},
          {"sealed", Value::flag(round.sealed())},
          {"deadline", time_value(round.deadline())}};
}

Record settings_record(const v1::Settings& settings) {
  std::vector<Record> denominations;
  for (const v1::Denomination& entry : settings.denominations()) {
    denominations.push_back(
        {{"value", Value::whole(entry.value())}, {"radius", Value::number(entry.radius())}});
  }
  std::vector<std::string> rights;
  for (const std::string_view right : rights_of(settings.players()))
    rights.push_back(json_string(right));
  return {{"denominations", json_array(denominations)},
          {"bounds", settings.has_bounds() ? shape_value(settings.bounds()) : Value()},
          {"players", Value::compound("", fmt::format("[{}]", fmt::join(rights, ",")))}};
}

Record zone_record(const v1::Zone& zone) {
  const v1::Contact accepts =
      zone.accepts() == v1::CONTACT_UNSPECIFIED ? v1::CONTACT_CENTER : zone.accepts();
  return {{"zone", Value::text(zone.name())},           {"shape", shape_value(zone.shape())},
          {"priority", Value::number(zone.priority())}, {"accepts", Value::text(word_for(accepts))},
          {"budget", limit_value(zone.budget())},       {"stack", Value::flag(zone.stack())}};
}

Record zone_record(const v1::Zone& zone, const v1::ZoneTotal& total) {
  return zone_record(zone) +
         Record{{"count", Value::whole(total.count())}, {"value", Value::whole(total.value())}} +
         rules_record(zone);
}

Record rules_record(const v1::Zone& zone) {
  return {{"min", limit_value(zone.min())},
          {"max", limit_value(zone.max())},
          {"max_total", limit_value(zone.max_total())},
          {"group", zone.group().empty() ? Value() : Value::text(zone.group())}};
}

Record rules_record(const v1::Settings& settings) {
  return {{"max", limit_value(settings.max())},
          {"max_total", limit_value(settings.max_total())},
          {"allowances", Value::flag(settings.allowances())}};
}

Record outcome_record(const v1::Round& round) {
  return {{"result", round.has_result() ? Value::text(round.result()) : Value()},
          {"void", Value::flag(round.voided())}};
}

Record retention_record(const v1::Settings& settings) {
  return {{"record_days", limit_value(settings.record_days())}};
}

Record owner_total_record(const v1::OwnerTotal& total) {
  return {{"zone", total.zone().empty() ? Value() : Value::text(total.zone())},
          {"owner", Value::text(total.owner())},
          {"count", Value::whole(total.count())},
          {"value", Value::whole(total.value())}};
}

std::string describe_total(std::uint64_t count, std::uint64_t value) {
  return counted(count, "chip") + (value == 0 ? "" : " worth " + std::to_string(value));
}

std::string describe_counts(const v1::Counts& counts) {
  if (count_of(counts) == 0) return "no chips";
  return fmt::format("{} ({} exposed, {} partial, {} covered)",
                     describe_total(count_of(counts), counts.value()), counts.exposed(),
                     counts.partial(), counts.covered());
}

std::string describe_round(const v1::Round& round) {
  if (round.voided()) return fmt::format("Round {} is void", round.number());
  const bool timed = !round.sealed() && round.deadline() != 0;
  return fmt::format("Round {} is {}{}", round.number(), round.sealed() ? "sealed" : "open",
                     timed ? " until " + Value::moment(round.deadline()).for_terminal() : "");
}

std::string describe_shape(const v1::Shape& shape) { return shape_value(shape).for_terminal(); }

std::string describe_rules(const v1::Zone& zone) {
  std::vector<std::string> phrases = maximum_phrases(zone.max(), zone.max_total());
  if (zone.min() != 0) phrases.insert(phrases.begin(), fmt::format("min {}", zone.min()));
  if (!zone.group().empty()) phrases.push_back("group " + wire::printable(zone.group()));
  return fmt::to_string(fmt::join(phrases, ", "));
}

std::string describe_rules(const v1::Settings& settings) {
  std::vector<std::string> phrases = maximum_phrases(settings.max(), settings.max_total());
  if (settings.allowances()) phrases.emplace_back("allowances are on");
  return fmt::to_string(fmt::join(phrases, ", "));
}

std::string describe_settings(const v1::Settings& settings) {
  std::vector<std::string> denominations;
  for (const v1::Denomination& entry : settings.denominations()) {
    denominations.push_back(fmt::format("{} (radius {})", entry.value(), decimal(entry.radius())));
  }
  std::string text;
  if (!denominations.empty())
    text = fmt::format("Denominations: {}.\n", fmt::join(denominations, ", "));
  if (settings.has_bounds())
    text += fmt::format("Bounds: {}.\n", describe_shape(settings.bounds()));
  if (const std::string rules = describe_rules(settings); !rules.empty()) {
    text += fmt::format("House rules: {}.\n", rules);
  }
  if (settings.record_days() != 0) {
    text +=
        fmt::format("Rounds and bets are kept for {}.\n", counted(settings.record_days(), "day"));
  }
  const std::vector<std::string_view> rights = rights_of(settings.players());
  if (rights.empty()) return text + "Players may only watch.";
  return fmt::format("{}Players may {}.", text, fmt::join(rights, ", "));
}

std::vector<Record> zone_records(const v1::Summary& summary) {
  std::map<std::string_view, int> by_name;
  for (int index = 0; index < summary.zones_size(); ++index) {
    by_name[summary.zones(index).name()] = index;
  }
  std::vector<Record> records;
  records.reserve(by_name.size());
  for (const auto& [name, index] : by_name) {
    records.push_back(zone_record(summary.zones(index), total_at(summary, index)));
  }
  return records;
}

const v1::ZoneTotal& total_at(const v1::Summary& summary, int index) {
  return index < summary.totals_size() ? summary.totals(index) : v1::ZoneTotal::default_instance();
}

Record operator+(Record first, const Record& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace baize::command
