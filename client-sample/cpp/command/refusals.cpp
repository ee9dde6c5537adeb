#include "command/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <utility>

#include "baize/client/result.hpp"
#include "baize/wire/text.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

std::string_view advice_for(v1::Code code) {
  switch (code) {
    case v1::CODE_TABLE_NOT_FOUND:
      return "; `baize tables` lists the tables and `baize create` makes one";
    case v1::CODE_ZONE_NOT_FOUND:
      return "; `baize show` lists the zones";
    case v1::CODE_KEY_REUSED:
      return "; give each new command a new --key";
    case v1::CODE_OUT_OF_BOUNDS:
      return "; `baize show` gives them";
    case v1::CODE_TABLE_DAMAGED:
      return "; restore a backup, or give the table up with `baize delete --damaged`";
    case v1::CODE_FORBIDDEN:
      return "; `baize token` signs another";
    case v1::CODE_ALLOWANCES_OFF:
      return R"(; add "allowances": true to its whole layout and give that to `baize set`)";
    case v1::CODE_NOT_SEALED:
      return " with `baize seal`";
    case v1::CODE_RECORD_NOT_FOUND:
      return "; `baize rounds` lists what is on record";
    default:
      return "";
  }
}

// The message of such a refusal is written for a player, and needs no subject or place.
bool is_about_house_rule(v1::Code code) {
  return code == v1::CODE_BELOW_MIN || code == v1::CODE_OVER_MAX ||
         code == v1::CODE_OVER_MAX_TOTAL || code == v1::CODE_GROUP_CONFLICT ||
         code == v1::CODE_OVER_ALLOWANCE;
}

// Of "change.drops[0].radius" it is "radius", and of "change.drops[0]" it is "drops".
std::string last_name(std::string_view path) {
  path.remove_prefix(path.rfind('.') + 1);
  return std::string(path.substr(0, path.find('[')));
}

// Of "rings[1].points[4].x" and "points[" it is 5, since people count from 1. It is 0 if the path
// names no element of that list.
std::uint64_t position_in(std::string_view path, std::string_view list) {
  const std::size_t start = path.find(list);
  if (start == std::string_view::npos) return 0;
  path.remove_prefix(start + list.size());
  std::uint64_t index = 0;
  std::from_chars(path.data(), path.data() + path.size(), index);
  return index + 1;
}

// Such as "X of point 5 of ring 2".
std::string name_in_polygon(std::string_view path) {
  const std::uint64_t ring = position_in(path, ".rings[");
  const std::uint64_t point = position_in(path, ".points[");
  if (ring == 0) return "the polygon";
  if (point == 0) return fmt::format("ring {}", ring);
  const std::string place = fmt::format("point {} of ring {}", point, ring);
  return path.ends_with(']') ? place : capitals(last_name(path)) + " of " + place;
}

// What the user knows the field by. Empty if it stands for the command as a whole.
std::string name_for(std::string_view path, const Arguments& arguments) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kNames = {
      {{"at", "the point"},
       {"to", "the point"},
       {"drops", "the chip"},
       {"moves", "the move"},
       {"remove", "the removal"},
       {"zones", "the zone"},
       {"grants", "the allowance"},
       {"clear", "--clear"},
       {"max_total", "--max-total"},
       {"token", "the token"},
       {"ids", "ID"},
       {"names", "NAME"},
       {"milliseconds", "--seconds"}}};
  if (path.starts_with("key")) return "--key";
  if (path.find(".polygon") != std::string_view::npos) return name_in_polygon(path);
  std::string name = last_name(path);
  for (const auto& [field, known_as] : kNames) {
    if (name == field) return std::string(known_as);
  }
  if (arguments.has("--" + name)) return "--" + name;
  if (arguments.has(capitals(name)) || path.find(".circle.") != std::string_view::npos ||
      path.find(".rect.") != std::string_view::npos) {
    return capitals(name);
  }
  return path.find('.') == std::string_view::npos ? "" : name;
}

// Such a message has the field for its subject.
bool starts_with_verb(std::string_view message) {
  constexpr std::array<std::string_view, 9> kVerbs = {"is",    "was",  "has",   "must", "needs",
                                                      "names", "puts", "would", "does"};
  return std::count(kVerbs.begin(), kVerbs.end(), message.substr(0, message.find(' '))) > 0;
}

bool lacks_radius(const v1::Refusal& refusal, const Arguments& arguments) {
  return refusal.code() == v1::CODE_INVALID_ARGUMENT &&
         refusal.field() == "change.drops[0].radius" && !arguments.has("RADIUS") &&
         !arguments.has("--radius") && !arguments.has("FILE");
}

bool lacks_value(const v1::Refusal& refusal, const Arguments& arguments) {
  return refusal.code() == v1::CODE_NOT_A_DENOMINATION && last_name(refusal.field()) == "value" &&
         !arguments.has("--value") && !arguments.has("FILE");
}

// The first result is given whole, since the second may differ from it only at the end.
std::string describe_first_outcome(const v1::Round& round) {
  if (round.voided()) return fmt::format("round {} is already void", round.number());
  return fmt::format(R"(round {} already has the result "{}")", round.number(),
                     wire::printable(round.result()));
}

}  // namespace

std::string bare_message(const v1::Refusal& refusal) {
  std::string text = client::describe(refusal);
  if (text.starts_with(refusal.field() + ": ")) text.erase(0, refusal.field().size() + 2);
  return text;
}

std::string in_users_terms(const v1::Refusal& refusal, const Arguments& arguments) {
  if (lacks_radius(refusal, arguments)) {
    return std::string("this table has no denominations to take a radius from, so give ") +
           (arguments.has("ZONE") ? "--radius" : "RADIUS after X and Y");
  }
  if (refusal.has_announced()) return describe_first_outcome(refusal.announced());
  std::string message = bare_message(refusal);
  if (is_about_house_rule(refusal.code())) return message;
  if (lacks_value(refusal, arguments)) return "give --value, since the default of " + message;
  const std::string name = name_for(refusal.field(), arguments);
  const bool says_what = refusal.code() != v1::CODE_INVALID_ARGUMENT &&
                         refusal.code() != v1::CODE_LIMIT_EXCEEDED && refusal.field() != "note";
  if (starts_with_verb(message)) {
    message.insert(0, (name.empty() ? "this command" : name) + ' ');
  } else if (!says_what && !name.empty() && !name.starts_with("the ")) {
    message.insert(0, name + ": ");
  }
  return message.append(advice_for(refusal.code()));
}

}  // namespace baize::command
