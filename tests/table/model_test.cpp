// Tables against the stored cases and against a plain model, through the protocol.

#include "support/model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "baize/client/requests.hpp"
#include "coverage/direct.hpp"
#include "coverage/each_seed.hpp"
#include "support/cases.hpp"
#include "support/expectations.hpp"
#include "support/pages.hpp"
#include "support/random_requests.hpp"

namespace baize::tests {
namespace {

using Ids = std::multiset<std::uint64_t>;
using nlohmann::json;

// A room whose dealer keeps a mirror of the visible chips.
struct WatchedRoom : Room {
  explicit WatchedRoom(const Limits& limits = {}) : Room(limits) { watch(); }

  void watch() {
    call("watch {}");
    for (const v1::ServerMessage& message : dealer->take()) {
      if (message.has_snapshot()) mirror.apply(message.snapshot());
    }
  }

  v1::Update take_update() {
    const Messages messages = dealer->take();
    EXPECT_EQ(messages.size(), 1U);
    EXPECT_EQ(mirror.apply(messages.at(0).update()), client::Mirror::Step::kApplied);
    return messages[0].update();
  }

  // New settings come in a snapshot, which takes the place of the update.
  v1::Update take_effect_of(const v1::Request& command) {
    if (!command.has_replace_settings()) return take_update();
    mirror.apply(dealer->take().at(0).snapshot());
    return {};
  }

  v1::Update run(const v1::Request& command) {
    EXPECT_TRUE(accepted(dealer->call(command)));
    return take_update();
  }

  // One letter for each id, as in the cases.
  std::string states(std::size_t ids) {
    const v1::SnapshotPart table = look();
    EXPECT_TRUE(shows(mirror, table));
    std::string letters(ids, '-');
    for (const v1::Chip& chip : table.chips()) letters.at(chip.id() - 1) = "?epc"[chip.state()];
    return letters;
  }

  client::Mirror mirror;
};

client::Placement placement(const json& chip) { return {chip.at(0), chip.at(1), chip.at(2)}; }

TEST(Cases, OfCoverageHoldForOneChangeAndForOneChangeEach) {
  for (const json& line : read_cases("coverage.jsonl")) {
    const json& chips = line.at("chips");
    for (const std::size_t at_once : {std::size_t{1}, chips.size()}) {
      WatchedRoom room;
      std::vector<std::uint64_t> buried_by(chips.size());
      for (std::size_t first = 0; first < chips.size(); first += at_once) {
        v1::Change change;
        for (std::size_t index = first; index < first + at_once; ++index)
          client::add_drop(change, placement(chips[index]));
        const v1::Update update = room.run(client::change("t", change));
        for (const v1::Burial& burial : update.covered())
          buried_by.at(burial.id() - 1) = burial.by();
      }
      EXPECT_EQ(json(buried_by), line.at("buried_by")) << line.at("name");
      EXPECT_EQ(json(room.states(chips.size())), line.at("states")) << line.at("name");
      room.restart();
      EXPECT_EQ(json(room.states(chips.size())), line.at("states")) << line.at("name");
    }
  }
}

TEST(Cases, OfEditsHoldAtEveryStep) {
  for (const json& script : read_cases("edits.jsonl")) {
    WatchedRoom room;
    for (const json& step : script.at("steps")) {
      if (step.contains("place")) room.run(client::place("t", placement(step["place"])));
      if (step.contains("remove"))
        room.run(client::remove_chips("t", {step["remove"].get<std::uint64_t>()}));
      if (step.contains("move"))
        room.run(client::move_chip("t", step["move"][0], step["move"][1], step["move"][2]));
      const std::string expected = step.at("states");
      ASSERT_EQ(room.states(expected.size()), expected) << script.at("name") << ": " << step;
    }
  }
}

std::vector<geometry::Circle> circles_of(const v1::SnapshotPart& table) {
  std::vector<geometry::Circle> circles;
  for (const v1::Chip& chip : table.chips()) circles.push_back(circle_of(chip));
  return circles;
}

// Each list of an update must hold just the chips that the tables before and after it imply.
void expect_net_change(const v1::SnapshotPart& before, const v1::Update& update,
                       const v1::SnapshotPart& after) {
  std::map<std::uint64_t, const v1::Chip*> gone;
  for (const v1::Chip& chip : before.chips()) gone[chip.id()] = &chip;
  std::map<std::string, Ids> expected;
  for (const v1::Chip& chip : after.chips()) {
    const auto old = gone.extract(chip.id());
    const auto add = [&](const char* list) { expected[list].insert(chip.id()); };
    const bool has_landed = !old || old.mapped()->z() != chip.z();
    if (has_landed) add(old ? "moved" : "dropped");
    if (!has_landed && old.mapped()->state() == chip.state()) continue;
    if (chip.state() == v1::STATE_COVERED) {
      add("covered");
    } else if (!has_landed && old.mapped()->state() == v1::STATE_COVERED) {
      add("uncovered");
    } else if (!has_landed) {
      add(chip.state() == v1::STATE_EXPOSED ? "exposed" : "partial");
    }
  }
  if (update.cleared()) {
    EXPECT_EQ(gone.size(), static_cast<std::size_t>(before.chips_size()));
    gone.clear();
  }
  for (const auto& [id, chip] : gone) expected["removed"].insert(id);

  std::map<std::string, Ids> actual;
  for (const std::uint64_t id : update.removed()) actual["removed"].insert(id);
  for (const std::uint64_t id : update.exposed()) actual["exposed"].insert(id);
  for (const std::uint64_t id : update.partial()) actual["partial"].insert(id);
  for (const v1::Chip& chip : update.uncovered()) actual["uncovered"].insert(chip.id());
  for (const v1::Chip& chip : update.moved()) actual["moved"].insert(chip.id());
  for (const v1::Chip& chip : update.dropped()) actual["dropped"].insert(chip.id());
  for (const v1::Burial& burial : update.covered()) actual["covered"].insert(burial.id());
  EXPECT_EQ(actual, expected);
}

// A chip is covered by those up to the one that buried it, and not by those before.
void expect_true_burials(const v1::Update& update, const v1::SnapshotPart& table) {
  const std::vector<geometry::Circle> circles = circles_of(table);
  const auto place = [&table](std::uint64_t id) {
    const auto& chips = table.chips();
    return static_cast<std::size_t>(std::ranges::find(chips, id, &v1::Chip::id) - chips.begin());
  };
  std::size_t previous = 0;
  for (const v1::Burial& burial : update.covered()) {
    const std::size_t chip = place(burial.id());
    const std::size_t by = place(burial.by());
    ASSERT_TRUE(chip < by && previous <= by && by < circles.size());
    const auto above = std::span(circles).subspan(chip + 1, by - chip);
    EXPECT_EQ(direct::state(circles[chip], above), coverage::State::kCovered);
    EXPECT_NE(direct::state(circles[chip], above.first(above.size() - 1)),
              coverage::State::kCovered);
    previous = by;
  }
}

void expect_true_states(const v1::SnapshotPart& table) {
  std::vector<coverage::State> states;
  for (const v1::Chip& chip : table.chips())
    states.push_back(static_cast<coverage::State>(chip.state()));
  EXPECT_EQ(states, direct::states(circles_of(table)));
}

// Asks for some of the present or the last sealed totals, in small pages.
void expect_true_totals(Room& room, const Model& model, Random& random) {
  const bool is_sealed = !model.seals().empty() && random.one_in(2);
  client::TotalsFilter filter;
  if (random.one_in(2)) filter.owner = kOwners.at(random.below(kOwners.size()));
  if (random.one_in(2)) filter.zone = "";
  for (const auto& [number, zone] : model.zones()) {
    if (filter.zone && random.one_in(2)) filter.zone = zone.name();
  }
  v1::TotalsPage expected;
  const v1::TotalsPage all = is_sealed ? model.seals().rbegin()->second : model.totals();
  for (const v1::OwnerTotal& row : all.totals()) {
    if (filter.owner.value_or(row.owner()) == row.owner() &&
        filter.zone.value_or(row.zone()) == row.zone())
      *expected.add_totals() = row;
  }

  v1::Request query =
      client::get_totals("t", is_sealed ? model.seals().rbegin()->first : 0, filter);
  query.mutable_get_totals()->set_page_size(random.between(1, 3));
  EXPECT_EQ(all_totals(*room.dealer, query).ShortDebugString(), expected.ShortDebugString())
      << query.ShortDebugString();
}

TEST(Table, DoesWhatAPlainModelDoes) {
  int refusals = 0;
  int burials = 0;
  int uncoverings = 0;
  int restarts = 0;
  for_each_seed(25, [&](Random& random) {
    WatchedRoom room(limits_with([](Limits& limits) { limits.journal_slack_bytes = 0; }));
    Model model;
    v1::SnapshotPart before = room.look();
    for (int step = 0; step < 120 && !::testing::Test::HasFailure(); ++step) {
      const v1::Request command = random_edit(random, "t", model);
      SCOPED_TRACE(command.ShortDebugString());
      const v1::Reply reply = room.dealer->call(command);
      const v1::Update update = reply.has_refusal() ? v1::Update() : room.take_effect_of(command);
      std::vector<v1::Point> spots;
      for (const v1::Chip& chip : update.dropped()) {
        spots.emplace_back().set_x(chip.x());
        spots.back().set_y(chip.y());
      }
      if (is_for_house_rule(reply.refusal())) {
        EXPECT_TRUE(is_tightest(reply.refusal(), model.breaches(command.change(), "")))
            << reply.ShortDebugString();
      }
      const std::optional<v1::ChangeResult> result =
          model.apply(command, {update.time(), "", spots});
      ASSERT_EQ(reply.has_refusal(), !result) << reply.ShortDebugString();
      if (result) {
        EXPECT_TRUE(same(reply.change(), *result));
        const v1::SnapshotPart after = room.look();
        expect_net_change(before, update, after);
        expect_true_burials(update, after);
        before = after;
        burials += update.covered_size();
        uncoverings += update.uncovered_size();
      } else {
        ++refusals;
      }
      if (random.one_in(20)) {
        ++restarts;
        expect_true_states(before);
        room.restart();
        room.watch();
      }
      EXPECT_TRUE(same(room.look(), before));
      EXPECT_EQ(model.difference(before), "");
      EXPECT_TRUE(shows(room.mirror, before));
      expect_true_totals(room, model, random);
      for (const char* owner : kOwners) {
        if (!model.settings().allowances()) continue;
        EXPECT_TRUE(same(room.dealer->call(client::get_allowance("t", owner)).allowance(),
                         model.allowance(owner)));
      }
    }
  });
  EXPECT_GT(refusals, 0);
  EXPECT_GT(burials, 0);
  EXPECT_GT(uncoverings, 0);
  EXPECT_GT(restarts, 0);
}

// Moves and removals free slots, which the table gives up from time to time.
TEST(Table, KeepsIdsAndOrderThroughCompactionAndReloading) {
  for (const std::size_t slack : {std::size_t{0}, kMebibyte}) {
    WatchedRoom room(limits_with([slack](Limits& limits) { limits.journal_slack_bytes = slack; }));
    Random random(1);
    Model model;
    for (int step = 0; step < 600; ++step) {
      const std::vector<v1::Chip>& chips = model.chips();
      v1::Change change;
      if (chips.size() == 20) {
        change.mutable_remove()->add_ids(chips[10 + random.below(10)].id());
        client::add_move(change, chips[random.below(10)].id(), random.between(-3, 3), 1);
      }
      client::add_drop(change, {1.0 * random.between(-3, 3), 0, 1, 1, std::to_string(step % 30)});
      ASSERT_TRUE(model.apply(client::change("t", change)));
      room.run(client::change("t", change));
      if (step % 200 != 199) continue;
      const v1::SnapshotPart live = room.look();
      ASSERT_EQ(model.difference(live), "");
      expect_true_states(live);
      room.restart();
      room.watch();
      ASSERT_TRUE(same(room.look(), live));
    }
  }
}

}  // namespace
}  // namespace baize::tests
