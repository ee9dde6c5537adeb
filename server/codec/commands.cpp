#include "codec/commands.hpp"

#include <utility>

#include "codec/rules.hpp"

namespace baize::codec {
namespace {

namespace input = table::input;

template <typename Message>
input::Point decode_point(const Message& message) {
  return {message.x(), message.y()};
}

std::optional<geometry::Contact> decode_accepts(v1::Contact accepts) {
  if (!v1::Contact_IsValid(accepts)) return std::nullopt;
  if (accepts == v1::CONTACT_UNSPECIFIED) return geometry::Contact::kCenter;
  return static_cast<geometry::Contact>(accepts);
}

std::vector<input::Zone> decode_zones(const google::protobuf::RepeatedPtrField<v1::Zone>& zones) {
  std::vector<input::Zone> decoded;
  for (const v1::Zone& zone : zones) {
    decoded.push_back({zone.name(), decode(zone.shape()), zone.priority(),
                       decode_accepts(zone.accepts()), zone.budget(), zone.stack(), zone.min(),
                       zone.max(), zone.max_total(), zone.group()});
  }
  return decoded;
}

input::Settings decode_settings(const v1::Settings& message) {
  input::Settings settings;
  for (const v1::Denomination& denomination : message.denominations())
    settings.denominations.push_back({denomination.value(), denomination.radius()});
  if (message.has_bounds()) settings.bounds = decode(message.bounds());
  if (message.has_players()) settings.players = read_rights(message.players());
  settings.max = message.max();
  settings.max_total = message.max_total();
  settings.has_allowances = message.allowances();
  settings.record_days = message.record_days();
  return settings;
}

std::vector<input::AllowanceGrant> decode_grants(
    const google::protobuf::RepeatedPtrField<v1::AllowanceGrant>& grants) {
  std::vector<input::AllowanceGrant> decoded;
  for (const v1::AllowanceGrant& grant : grants) {
    decoded.push_back({grant.owner(), grant.value(), {}});
    if (grant.has_expected()) decoded.back().expected = grant.expected();
  }
  return decoded;
}

input::Polygon decode_polygon(const v1::Polygon& message) {
  input::Polygon polygon;
  for (const v1::Ring& ring : message.rings()) {
    std::vector<input::Point>& points = polygon.rings.emplace_back();
    for (const v1::Point& point : ring.points()) points.push_back(decode_point(point));
  }
  return polygon;
}

input::Removal decode_removal(const v1::Removal& message) {
  input::Removal removal;
  removal.ids.assign(message.ids().begin(), message.ids().end());
  if (message.has_matching()) removal.matching = decode(message.matching());
  removal.all = message.all();
  return removal;
}

input::Move decode_move(const v1::Move& message) {
  input::Move move;
  move.id = message.id();
  if (message.has_to()) move.to = decode_point(message.to());
  return move;
}

input::Drop decode_drop(const v1::Drop& message) {
  input::Drop drop{{}, {}, message.radius(), message.value(), message.owner(), message.tag()};
  if (message.has_at()) drop.at = decode_point(message.at());
  if (message.has_zone()) drop.zone = message.zone();
  return drop;
}

// Adds what every command has to its body.
template <typename Body>
table::Command make_command(const v1::Request& request, Body body) {
  const v1::Conditions& conditions = request.conditions();
  return {std::move(body),
          {conditions.round(), conditions.open(), conditions.exposed()},
          request.note()};
}

}  // namespace

input::Shape decode(const v1::Shape& shape) {
  switch (shape.kind_case()) {
    case v1::Shape::kCircle:
      return input::Circle{decode_point(shape.circle()), shape.circle().radius()};
    case v1::Shape::kRect:
      return input::Rect{decode_point(shape.rect()), shape.rect().width(), shape.rect().height()};
    case v1::Shape::kPolygon:
      return decode_polygon(shape.polygon());
    case v1::Shape::KIND_NOT_SET:
      break;
  }
  return input::NoShape{};
}

input::Filter decode(const v1::Filter& filter) {
  input::Filter decoded;
  if (filter.has_zone()) decoded.zone = filter.zone();
  if (filter.has_owner()) decoded.owner = filter.owner();
  if (filter.has_tag()) decoded.tag = filter.tag();
  return decoded;
}

table::Command decode_change(const v1::Request& request) {
  const v1::Change& message = request.change();
  table::ChangeChips body;
  if (message.has_remove()) body.removal = decode_removal(message.remove());
  for (const v1::Move& move : message.moves()) body.moves.push_back(decode_move(move));
  body.drops.reserve(static_cast<std::size_t>(message.drops_size()));
  for (const v1::Drop& drop : message.drops()) body.drops.push_back(decode_drop(drop));
  body.reports_stakes = message.report_stakes();
  return make_command(request, std::move(body));
}

table::Command decode_create_table(const v1::Request& request) {
  const v1::CreateTable& message = request.create_table();
  return make_command(request, table::CreateTable{decode_zones(message.zones()),
                                                  decode_settings(message.settings())});
}

table::Command decode_delete_table(const v1::Request& request) {
  return make_command(request, table::DeleteTable{});
}

table::Command decode_set_zones(const v1::Request& request) {
  return make_command(request, table::SetZones{decode_zones(request.set_zones().zones())});
}

table::Command decode_remove_zones(const v1::Request& request) {
  const auto& names = request.remove_zones().names();
  return make_command(request, table::RemoveZones{{names.begin(), names.end()}});
}

table::Command decode_replace_settings(const v1::Request& request) {
  const v1::ReplaceSettings& message = request.replace_settings();
  table::ReplaceSettings body{{}, message.replace_zones(), decode_zones(message.zones())};
  if (message.has_settings()) body.settings = decode_settings(message.settings());
  return make_command(request, std::move(body));
}

table::Command decode_grant_allowances(const v1::Request& request) {
  return make_command(request,
                      table::GrantAllowances{decode_grants(request.grant_allowances().grants())});
}

table::Command decode_open_round(const v1::Request& request) {
  const v1::OpenRound& message = request.open_round();
  return make_command(request, table::OpenRound{message.clear(), message.milliseconds(),
                                                decode_grants(message.grants())});
}

table::Command decode_seal(const v1::Request& request) {
  return make_command(request, table::SealRound{});
}

table::Command decode_announce(const v1::Request& request) {
  table::Announce body{{}, request.announce().voided()};
  if (request.announce().has_result()) body.result = request.announce().result();
  return make_command(request, body);
}

}  // namespace baize::codec
