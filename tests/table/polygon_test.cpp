// Polygons as zones, bounds and probes, through the protocol.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "baize/client/requests.hpp"
#include "support/cases.hpp"
#include "support/expectations.hpp"

namespace baize::tests {
namespace {

using nlohmann::json;
using Ring = std::vector<client::Vertex>;

v1::Shape polygon_of(const json& rings) {
  std::vector<Ring> points;
  for (const json& ring : rings) {
    points.emplace_back();
    for (const json& point : ring) points.back().push_back({point.at(0), point.at(1)});
  }
  return client::polygon_of_rings(points);
}

Ring regular(std::size_t points) {
  Ring ring;
  for (std::size_t index = 0; index < points; ++index) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(points);
    ring.push_back({50 * std::cos(angle), 50 * std::sin(angle)});
  }
  return ring;
}

v1::Reply set_zone(Room& room, const v1::Shape& shape, const std::string& name = "a") {
  return room.dealer->call(client::set_zones("t", {client::zone(name, shape)}));
}

json contacts_in(Room& room) {
  json contacts = json::array();
  const v1::SnapshotPart table = room.look();
  for (const v1::Chip& chip : table.chips()) {
    const int contact = chip.contacts().empty() ? 0 : chip.contacts(0).contact();
    contacts.push_back(std::array{"none", "touch", "center", "inside"}.at(contact));
    EXPECT_EQ(chip.zone(), contact >= v1::CONTACT_CENTER ? 1U : 0U);
  }
  return contacts;
}

TEST(PolygonCases, HoldForADropALaterZoneAProbeAndARestart) {
  for (const json& line : read_cases("polygon.jsonl")) {
    SCOPED_TRACE(line.at("name").get<std::string>());
    const v1::Shape shape = polygon_of(line.at("polygon"));
    const json& expected = line.at("contacts");
    v1::Change drops;
    for (const json& chip : line.at("chips"))
      client::add_drop(drops, {chip.at(0), chip.at(1), chip.at(2)});

    // With no slack, this table is loaded from a snapshot, and the other from its changes.
    Room zone_first(limits_with([](Limits& limits) { limits.journal_slack_bytes = 0; }));
    for (int count = 0; count < 10; ++count) ASSERT_TRUE(accepted(set_zone(zone_first, shape)));
    ASSERT_TRUE(accepted(zone_first.dealer->call(client::change("t", drops))));
    Room chips_first;
    ASSERT_TRUE(accepted(chips_first.dealer->call(client::change("t", drops))));
    ASSERT_TRUE(accepted(set_zone(chips_first, shape)));

    for (Room* room : {&zone_first, &chips_first}) {
      EXPECT_EQ(contacts_in(*room), expected);
      const v1::SnapshotPart live = room->look();
      room->restart();
      EXPECT_TRUE(same(room->look(), live));
    }

    std::vector<bool> is_hit(expected.size());
    const v1::Reply hits = chips_first.dealer->call(client::hit("t", shape));
    for (const v1::Chip& chip : hits.chips().chips()) is_hit.at(chip.id() - 1) = true;
    for (std::size_t index = 0; index < expected.size(); ++index)
      EXPECT_EQ(is_hit[index], expected[index] != "none") << "chip " << index + 1;
  }
}

TEST(Polygons, AndHouseRulesAreFeaturesThatTheWelcomeLists) {
  const Room room;
  for (const v1::Feature feature : {v1::FEATURE_POLYGONS, v1::FEATURE_HOUSE_RULES})
    EXPECT_EQ(std::ranges::count(room.dealer->welcome().features(), feature), 1);
}

TEST(Polygons, AreEchoedAsDrawnAndRoundedWithACenter) {
  Room room;
  set_zone(room, client::polygon({{0, 0}, {4.00004, 0}, {4, 0}, {4, 2}, {0, 2}, {0, 0}}));
  EXPECT_TRUE(
      is(room.look().summary().zones(0),
         "name: 'a' number: 1 accepts: CONTACT_CENTER center { x: 2 y: 1 } shape { polygon {"
         "rings { points {} points { x: 4 } points { x: 4 } points { x: 4 y: 2 }"
         "        points { y: 2 } points {} } } }"));
}

TEST(Polygons, BoundATable) {
  Room room;
  v1::Settings settings;
  *settings.mutable_bounds() = client::polygon_of_rings(
      {{{0, 0}, {9, 0}, {9, 9}, {0, 9}}, {{3, 3}, {6, 3}, {6, 6}, {3, 6}}});
  ASSERT_TRUE(accepted(room.dealer->call(client::replace_settings("t", settings))));
  room.restart();
  for (const double x : {0.0, 3.0, 6.0, 9.0}) EXPECT_TRUE(accepted(room.change(chip(x, 4, 1))));
  for (const double x : {-0.0001, 3.0001, 5.9999, 9.0001})
    EXPECT_TRUE(refused(room.change(chip(x, 4, 1)), v1::CODE_OUT_OF_BOUNDS, "change.drops[0].at"));
}

TEST(Polygons, ThatAreMalformedAreRefusedByPlace) {
  Room room;
  const v1::SnapshotPart before = room.look();
  const std::string field = "set_zones.zones[0].shape.polygon";
  const Ring good = regular(3);
  const auto set = [&room](const std::vector<Ring>& rings) {
    return set_zone(room, client::polygon_of_rings(rings));
  };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr v1::Code kInvalid = v1::CODE_INVALID_ARGUMENT;
  EXPECT_TRUE(refused(room.call("set_zones { zones { name: 'a' shape { polygon {} } } }"), kInvalid,
                      field));
  EXPECT_TRUE(refused(set({good, {{0, 0}, {1, 1}}}), kInvalid, field + ".rings[1]", 3));
  EXPECT_TRUE(
      refused(set({{{0, 0}, {1, 1}, {2, nan}}}), kInvalid, field + ".rings[0].points[2].y"));
  EXPECT_TRUE(refused(set({{{0, 0}, {100'000.1, 1}, {2, 0}}}), kInvalid,
                      field + ".rings[0].points[1].x", 100'000));
  EXPECT_TRUE(refused(set({regular(1'022), good}), v1::CODE_LIMIT_EXCEEDED, field, 1'024));
  EXPECT_TRUE(refused(room.dealer->call(client::hit("t", client::polygon(regular(1'025)))),
                      v1::CODE_LIMIT_EXCEEDED, "hit.probe.polygon", 1'024));
  EXPECT_TRUE(same(room.look(), before));
}

TEST(Polygons, ShareALimitOfPointsWithTheBounds) {
  Room room;
  const v1::Shape largest = client::polygon(regular(1'024));
  for (int index = 0; index < 16; ++index)
    ASSERT_TRUE(accepted(set_zone(room, largest, std::to_string(index))));
  EXPECT_TRUE(refused(set_zone(room, client::polygon(regular(3))), v1::CODE_LIMIT_EXCEEDED,
                      "set_zones", 16'384));
  v1::Settings settings;
  *settings.mutable_bounds() = client::polygon(regular(3));
  EXPECT_TRUE(refused(room.dealer->call(client::replace_settings("t", settings)),
                      v1::CODE_LIMIT_EXCEEDED, "replace_settings", 16'384));

  // Under a lower limit the table still loads, and its zones may be replaced but not grow.
  room.restart(limits_with([](Limits& limits) { limits.points_per_table = 100; }));
  EXPECT_TRUE(accepted(set_zone(room, largest, "0")));
  EXPECT_EQ(set_zone(room, largest, "new").refusal().code(), v1::CODE_LIMIT_EXCEEDED);
}

// The test's client throws if a message is larger than a frame.
TEST(Polygons, NeverMakeASummaryTooLargeForAFrame) {
  Room room(limits_with([](Limits& limits) { limits.frame_bytes = 8'192; }));
  ASSERT_TRUE(accepted(set_zone(room, client::polygon(regular(170)))));
  EXPECT_TRUE(refused(set_zone(room, client::polygon(regular(170)), "b"), v1::CODE_LIMIT_EXCEEDED,
                      "set_zones", 4'096));
  ASSERT_TRUE(accepted(room.change(row_of_chips(100))));
  EXPECT_EQ(room.look().chips_size(), 100);
}

TEST(Polygons, TheLargestLayoutFitsTheDefaultFrame) {
  Room room;
  std::vector<v1::Zone> zones;
  for (int index = 0; index < 1'024; ++index) {
    v1::Zone& zone = zones.emplace_back(client::zone(
        std::string(60, 'z') + std::to_string(1'000 + index), client::polygon(regular(16))));
    zone.set_group(std::string(64, 'g'));
    zone.set_max(kMaxValue);
  }
  ASSERT_TRUE(accepted(room.dealer->call(client::set_zones("t", zones))));
  EXPECT_EQ(room.look().summary().zones_size(), 1'024);
}

}  // namespace
}  // namespace baize::tests
