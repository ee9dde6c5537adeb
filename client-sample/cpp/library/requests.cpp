#include "baize/client/requests.hpp"

#include <stdexcept>
#include <utility>

namespace baize::client {
namespace {

v1::Request about(std::string table) {
  v1::Request request;
  request.set_table(std::move(table));
  return request;
}

void set_point(v1::Point& point, double x, double y) {
  point.set_x(x);
  point.set_y(y);
}

template <typename Chip>
v1::Drop& add_chip(v1::Change& change, Chip& chip) {
  v1::Drop& drop = *change.add_drops();
  drop.set_radius(chip.radius);
  drop.set_value(chip.value);
  if (!chip.owner.empty()) drop.set_owner(std::move(chip.owner));
  if (!chip.tag.empty()) drop.set_tag(std::move(chip.tag));
  return drop;
}

void add_grants(google::protobuf::RepeatedPtrField<v1::AllowanceGrant>& list,
                std::vector<Grant> grants) {
  for (Grant& grant : grants) {
    v1::AllowanceGrant& added = *list.Add();
    added.set_owner(std::move(grant.owner));
    added.set_value(grant.value);
    if (grant.expected) added.set_expected(*grant.expected);
  }
}

}  // namespace

v1::Shape point(double x, double y) { return circle(x, y, 0); }

v1::Shape circle(double x, double y, double radius) {
  v1::Shape shape;
  shape.mutable_circle()->set_x(x);
  shape.mutable_circle()->set_y(y);
  shape.mutable_circle()->set_radius(radius);
  return shape;
}

v1::Shape rect(double x, double y, double width, double height) {
  v1::Shape shape;
  shape.mutable_rect()->set_x(x);
  shape.mutable_rect()->set_y(y);
  shape.mutable_rect()->set_width(width);
  shape.mutable_rect()->set_height(height);
  return shape;
}

v1::Shape polygon(const std::vector<Vertex>& ring) { return polygon_of_rings({ring}); }

v1::Shape polygon_of_rings(const std::vector<std::vector<Vertex>>& rings) {
  v1::Shape shape;
  v1::Polygon& body = *shape.mutable_polygon();
  for (const std::vector<Vertex>& ring : rings) {
    v1::Ring& added = *body.add_rings();
    for (const Vertex& vertex : ring) set_point(*added.add_points(), vertex.x, vertex.y);
  }
  return shape;
}

v1::Zone zone(std::string name, v1::Shape shape, std::int32_t priority, v1::Contact accepts) {
  v1::Zone result;
  result.set_name(std::move(name));
  *result.mutable_shape() = std::move(shape);
  result.set_priority(priority);
  result.set_accepts(accepts);
  return result;
}

void add_drop(v1::Change& change, Placement chip) {
  set_point(*add_chip(change, chip).mutable_at(), chip.x, chip.y);
}

void add_throw(v1::Change& change, Throw chip) {
  add_chip(change, chip).set_zone(std::move(chip.zone));
}

void add_move(v1::Change& change, std::uint64_t id, double x, double y) {
  v1::Move& move = *change.add_moves();
  move.set_id(id);
  set_point(*move.mutable_to(), x, y);
}

v1::Request create_table(std::string table, const std::vector<v1::Zone>& zones,
                         v1::Settings settings) {
  v1::Request request = about(std::move(table));
  if (settings.ByteSizeLong() > 0) {
    *request.mutable_create_table()->mutable_settings() = std::move(settings);
  }
  request.mutable_create_table()->mutable_zones()->Add(zones.begin(), zones.end());
  return request;
}

v1::Request delete_table(std::string table) {
  v1::Request request = about(std::move(table));
  request.mutable_delete_table();
  return request;
}

v1::Request change(std::string table, v1::Change edits) {
  v1::Request request = about(std::move(table));
  *request.mutable_change() = std::move(edits);
  return request;
}

v1::Request place(std::string table, Placement chip) {
  v1::Request request = about(std::move(table));
  add_drop(*request.mutable_change(), std::move(chip));
  return request;
}

v1::Request throw_chip(std::string table, Throw chip) {
  v1::Request request = about(std::move(table));
  add_throw(*request.mutable_change(), std::move(chip));
  return request;
}

v1::Request move_chip(std::string table, std::uint64_t id, double x, double y) {
  v1::Request request = about(std::move(table));
  add_move(*request.mutable_change(), id, x, y);
  return request;
}

v1::Request remove_chips(std::string table, const std::vector<std::uint64_t>& ids) {
  v1::Request request = about(std::move(table));
  request.mutable_change()->mutable_remove()->mutable_ids()->Add(ids.begin(), ids.end());
  return request;
}

v1::Request remove_matching(std::string table, v1::Filter filter) {
  v1::Request request = about(std::move(table));
  *request.mutable_change()->mutable_remove()->mutable_matching() = std::move(filter);
  return request;
}

v1::Request remove_all(std::string table) {
  v1::Request request = about(std::move(table));
  request.mutable_change()->mutable_remove()->set_all(true);
  return request;
}

v1::Request set_zones(std::string table, const std::vector<v1::Zone>& zones) {
  v1::Request request = about(std::move(table));
  request.mutable_set_zones()->mutable_zones()->Add(zones.begin(), zones.end());
  return request;
}

v1::Request remove_zones(std::string table, const std::vector<std::string>& names) {
  v1::Request request = about(std::move(table));
  request.mutable_remove_zones()->mutable_names()->Add(names.begin(), names.end());
  return request;
}

v1::Request replace_settings(std::string table, v1::Settings settings) {
  v1::Request request = about(std::move(table));
  *request.mutable_replace_settings()->mutable_settings() = std::move(settings);
  return request;
}

v1::Request replace_settings(std::string table, v1::Settings settings,
                             const std::vector<v1::Zone>& zones) {
  v1::Request request = replace_settings(std::move(table), std::move(settings));
  request.mutable_replace_settings()->set_replace_zones(true);
  request.mutable_replace_settings()->mutable_zones()->Add(zones.begin(), zones.end());
  return request;
}

v1::Request grant_allowances(std::string table, std::uint64_t round,
                             const std::vector<Grant>& grants) {
  v1::Request request = about(std::move(table));
  add_grants(*request.mutable_grant_allowances()->mutable_grants(), grants);
  return in_open_round(std::move(request), round);
}

v1::Request open_round(std::string table, Opening opening) {
  if (!std::in_range<std::uint32_t>(opening.time_limit.count())) {
    throw std::invalid_argument("a round's time limit must be from 0 to 2^32 - 1 ms");
  }
  v1::Request request = about(std::move(table));
  v1::OpenRound& body = *request.mutable_open_round();
  body.set_milliseconds(static_cast<std::uint32_t>(opening.time_limit.count()));
  body.set_clear(opening.clear);
  add_grants(*body.mutable_grants(), std::move(opening.grants));
  return request;
}

v1::Request seal(std::string table) {
  v1::Request request = about(std::move(table));
  request.mutable_seal();
  return request;
}

v1::Request announce(std::string table, std::uint64_t round, std::string result) {
  v1::Request request = about(std::move(table));
  request.mutable_announce()->set_result(std::move(result));
  return in_round(std::move(request), round);
}

v1::Request void_round(std::string table, std::uint64_t round) {
  v1::Request request = about(std::move(table));
  request.mutable_announce()->set_voided(true);
  return in_round(std::move(request), round);
}

v1::Request in_epoch(v1::Request command, std::uint64_t epoch) {
  command.mutable_conditions()->set_epoch(epoch);
  return command;
}

v1::Request in_round(v1::Request command, std::uint64_t round) {
  command.mutable_conditions()->set_round(round);
  return command;
}

v1::Request in_open_round(v1::Request command, std::uint64_t round) {
  command.mutable_conditions()->set_open(true);
  return in_round(std::move(command), round);
}

v1::Request if_exposed(v1::Request command) {
  command.mutable_conditions()->set_exposed(true);
  return command;
}

v1::Request with_note(v1::Request command, std::string note) {
  command.set_note(std::move(note));
  return command;
}

v1::Request with_key(v1::Request command, std::string key) {
  command.mutable_key()->set_name(std::move(key));
  return command;
}

v1::Request with_stakes(v1::Request change) {
  if (!change.has_change()) {
    throw std::invalid_argument("only a command that drops, moves or removes chips has stakes");
  }
  change.mutable_change()->set_report_stakes(true);
  return change;
}

v1::Request list_tables() {
  v1::Request request;
  request.mutable_list_tables();
  return request;
}

v1::Request get_summary(std::string table) {
  v1::Request request = about(std::move(table));
  request.mutable_get_summary();
  return request;
}

v1::Request list_chips(std::string table, v1::Filter filter, const std::vector<v1::State>& states) {
  v1::Request request = about(std::move(table));
  *request.mutable_list_chips()->mutable_filter() = std::move(filter);
  request.mutable_list_chips()->mutable_states()->Add(states.begin(), states.end());
  return request;
}

v1::Request hit(std::string table, v1::Shape probe) {
  v1::Request request = about(std::move(table));
  *request.mutable_hit()->mutable_probe() = std::move(probe);
  return request;
}

v1::Request get_totals(std::string table, std::uint64_t round) {
  v1::Request request = about(std::move(table));
  request.mutable_get_totals()->set_round(round);
  return request;
}

v1::Request get_totals(std::string table, std::uint64_t round, TotalsFilter filter) {
  v1::Request request = get_totals(std::move(table), round);
  if (filter.zone) request.mutable_get_totals()->set_zone(std::move(*filter.zone));
  if (filter.owner) request.mutable_get_totals()->set_owner(std::move(*filter.owner));
  request.mutable_get_totals()->set_epoch(filter.epoch);
  return request;
}

v1::Request get_allowance(std::string table, std::string owner) {
  v1::Request request = about(std::move(table));
  request.mutable_get_allowance()->set_owner(std::move(owner));
  return request;
}

v1::Request list_rounds(std::string table, RoundsFilter filter) {
  v1::Request request = about(std::move(table));
  v1::ListRounds& body = *request.mutable_list_rounds();
  body.set_epoch(filter.epoch);
  body.set_all_epochs(filter.all_epochs);
  return request;
}

v1::Request list_bets(std::string table, std::uint64_t round, BetsFilter filter) {
  v1::Request request = about(std::move(table));
  v1::ListBets& body = *request.mutable_list_bets();
  body.set_round(round);
  body.set_epoch(filter.epoch);
  if (filter.owner) body.set_owner(std::move(*filter.owner));
  if (filter.key) body.set_key(std::move(*filter.key));
  return request;
}

v1::Request ping() {
  v1::Request request;
  request.mutable_ping();
  return request;
}

}  // namespace baize::client
