#include "overheads.hpp"

#include <array>
#include <random>
#include <span>
#include <string>

#include "felt.hpp"
#include "timed_table.hpp"

namespace baize::bench {
namespace {

constexpr std::size_t kTurns = 300;
constexpr std::size_t kChipsPerTurn = 1'000;

// Turns each rect into a polygon of 16 points, whose zigzag sides interlock with its neighbours'.
v1::Request as_polygons(v1::Request request) {
  constexpr std::array<std::array<double, 2>, 16> kOutline{{{0, 0},
                                                            {0.25, 0.1},
                                                            {0.5, 0},
                                                            {0.75, -0.1},
                                                            {1, 0},
                                                            {1.1, 0.25},
                                                            {1, 0.5},
                                                            {0.9, 0.75},
                                                            {1, 1},
                                                            {0.75, 0.9},
                                                            {0.5, 1},
                                                            {0.25, 1.1},
                                                            {0, 1},
                                                            {-0.1, 0.75},
                                                            {0, 0.5},
                                                            {0.1, 0.25}}};
  for (v1::Zone& zone : *request.mutable_set_zones()->mutable_zones()) {
    const v1::Rect rect = zone.shape().rect();
    v1::Ring& ring = *zone.mutable_shape()->mutable_polygon()->add_rings();
    for (const auto [across, down] : kOutline) {
      v1::Point& point = *ring.add_points();
      point.set_x(rect.x() + across * rect.width());
      point.set_y(rect.y() + down * rect.height());
    }
  }
  return request;
}

Costs drop_among(const v1::Request& zones) {
  TimedTable bare;
  TimedTable zoned;
  zoned.run(zones);
  zoned.lap();
  const std::vector<geometry::Circle> chips = scatter(kTurns * kChipsPerTurn, 100, 1);
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    for (TimedTable* table : {&bare, &zoned})
      table->drop(std::span(chips).subspan(turn * kChipsPerTurn, kChipsPerTurn));
  }
  return {bare.lap(chips.size()), zoned.lap(chips.size())};
}

std::string owner_name(std::size_t owner) { return "player-" + std::to_string(owner); }

// Turns on every rule, with limits that no bet reaches. The first two zones are a group.
void add_rules(TimedTable& table, std::size_t owners) {
  constexpr std::uint64_t kPlenty = 1'000'000'000;
  v1::Request zones = tile(2, 100);
  for (v1::Zone& zone : *zones.mutable_set_zones()->mutable_zones()) {
    zone.set_min(5);
    zone.set_max(kPlenty);
    zone.set_max_total(kPlenty);
    if (zone.name() == "0" || zone.name() == "1") zone.set_group("side");
  }
  table.run(zones);

  v1::Request replace;
  v1::Settings& settings = *replace.mutable_replace_settings()->mutable_settings();
  settings.set_max(kPlenty);
  settings.set_max_total(kPlenty);
  settings.set_allowances(true);
  table.run(replace);

  for (std::size_t owner = 0; owner < owners; ++owner) {
    v1::Request request;
    request.mutable_conditions()->set_round(1);
    v1::AllowanceGrant& grant = *request.mutable_grant_allowances()->add_grants();
    grant.set_owner(owner_name(owner));
    grant.set_value(kPlenty);
    table.run(request);
  }
}

// A bet is a command that throws one chip for a random owner, who keeps to one zone of the group.
Costs bet_with_rules(std::size_t owners) {
  TimedTable plain;
  TimedTable ruled;
  plain.run(tile(2, 100));
  add_rules(ruled, owners);
  plain.lap();
  ruled.lap();
  std::mt19937_64 bits(1);
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    std::vector<v1::Request> bets(kChipsPerTurn);
    for (v1::Request& bet : bets) {
      const std::size_t owner = bits() % owners;
      const std::size_t zone = bits() % 4;
      v1::Drop& drop = *bet.mutable_change()->add_drops();
      drop.set_zone(std::to_string(zone < 2 ? owner % 2 : zone));
      drop.set_radius(1);
      drop.set_value(25);
      drop.set_owner(owner_name(owner));
    }
    // The first of the two finds the requests in a warmer cache, so that place changes hands.
    (turn % 2 == 0 ? plain : ruled).run(bets);
    (turn % 2 == 0 ? ruled : plain).run(bets);
  }
  return {plain.lap(kTurns * kChipsPerTurn), ruled.lap(kTurns * kChipsPerTurn)};
}

}  // namespace

std::vector<Overhead> overheads() {
  return {
      {"drop: 1,024 rects", 1.5, [] { return drop_among(tile(32, 100)); }},
      {"drop: 1,024 polygons of 16 points", 1.5,
       [] { return drop_among(as_polygons(tile(32, 100))); }},
      {"bet: every rule, 100 owners", 1.1, [] { return bet_with_rules(100); }},
      {"bet: every rule, 100,000 owners", 1.1, [] { return bet_with_rules(100'000); }},
  };
}

}  // namespace baize::bench
