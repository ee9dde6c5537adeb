#include "support/random_requests.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "baize/client/requests.hpp"

namespace baize::tests {
namespace {

// Each member writes one kind of command into the request. To add a kind, add a member and its
// line in kKinds, and teach Model what it does.
class Writer {
 public:
  Writer(Random& random, const Model& model, const Habits& habits, v1::Request& request)
      : random_(random), model_(model), habits_(habits), request_(request) {}

  void drop_some() { drop(1 + random_.below(3)); }
  // With the smallest frames, the request fits and its update does not.
  void drop_many() { drop(30 + random_.below(15)); }

  void move() {
    for (std::size_t left = 1 + random_.below(2); left != 0; --left) {
      v1::Move& move = *change().add_moves();
      move.set_id(chip_id());
      write(*move.mutable_to());
    }
  }

  void remove_ids() {
    for (std::size_t left = 1 + random_.below(3); left != 0; --left) removal().add_ids(chip_id());
  }

  void remove_matching() {
    v1::Filter& filter = *removal().mutable_matching();
    const std::size_t fields = 1 + random_.below(7);
    if ((fields & 1U) != 0) filter.set_zone(random_.one_in(4) ? "" : known_zone());
    if ((fields & 2U) != 0) filter.set_owner(owner());
    if ((fields & 4U) != 0) filter.set_tag(tag());
  }

  void remove_all() { removal().set_all(true); }

  void mix() {
    const std::size_t way = random_.below(8);
    if (way < 4) remove_ids();
    if (way == 4 || way == 5) remove_matching();
    if (way == 6) remove_all();
    if (random_.one_in(2)) move();
    drop_some();
  }

  void do_nothing() { change(); }

  void set_zones() {
    for (std::size_t left = 1 + random_.below(2); left != 0; --left)
      write(*request_.mutable_set_zones()->add_zones(), zone_name(random_.below(kZones)));
  }

  void remove_zones() { request_.mutable_remove_zones()->add_names(known_zone()); }

  void create() {
    v1::CreateTable& create = *request_.mutable_create_table();
    for (std::size_t index = random_.below(4); index != 0; --index)
      write(*create.add_zones(), zone_name(index));
    write(*create.mutable_settings());
  }

  void replace_settings() {
    v1::ReplaceSettings& replace = *request_.mutable_replace_settings();
    write(*replace.mutable_settings());
    replace.set_replace_zones(random_.one_in(2));
    for (std::size_t index = 0; index < kZones && replace.replace_zones(); ++index) {
      if (random_.one_in(2)) write(*replace.add_zones(), zone_name(index));
    }
  }

  void grant() {
    if (!random_.one_in(20)) request_.mutable_conditions()->set_round(model_.round().number());
    add_grants(*request_.mutable_grant_allowances()->mutable_grants());
  }

  void write(v1::Settings& settings) {
    settings.set_max(limit(12, 400));
    settings.set_max_total(limit(12, 900));
    settings.set_allowances(random_.one_in(5));
    settings.set_record_days(random_.between(0, 2));
    for (std::uint64_t value = random_.one_in(4) ? 1 : 4; value <= 3; ++value) {
      v1::Denomination& denomination = *settings.add_denominations();
      denomination.set_value(value);
      denomination.set_radius(radius());
    }
    if (random_.one_in(4)) {
      *settings.mutable_bounds() =
          random_.pick<v1::Shape>({client::circle(0, 0, 4), client::rect(-3, -3, 6, 5),
                                   client::polygon({{-4, -4}, {4, -4}, {4, 4}, {0, 2}, {-4, 4}})});
    }
    if (random_.one_in(2)) return;
    v1::PlayerRights& rights = *settings.mutable_players();
    rights.set_may_place(!random_.one_in(4));
    rights.set_may_throw(!random_.one_in(4));
    rights.set_may_move(!random_.one_in(4));
    rights.set_may_remove(random_.one_in(2));
    rights.set_may_pick(!random_.one_in(4));
  }

  void open() {
    v1::OpenRound& open = *request_.mutable_open_round();
    const bool has_allowances = model_.settings().allowances();
    open.set_clear(has_allowances != random_.one_in(4));
    if (has_allowances != random_.one_in(20)) add_grants(*open.mutable_grants());
    if (!random_.one_in(3)) open.set_milliseconds(random_.between(1, random_.one_in(2) ? 20 : 300));
  }

  void seal() { request_.mutable_seal(); }

  void announce() {
    if (!random_.one_in(20)) request_.mutable_conditions()->set_round(model_.round().number());
    if (random_.one_in(3)) {
      request_.mutable_announce()->set_voided(true);
    } else {
      request_.mutable_announce()->set_result(random_.one_in(2) ? "dragon" : "tiger");
    }
  }

  void add_conditions() {
    if (random_.one_in(6)) {
      request_.mutable_conditions()->set_round(model_.round().number() +
                                               (random_.one_in(10) ? 1 : 0));
    }
    if (random_.one_in(8)) request_.mutable_conditions()->set_open(true);
    if (random_.one_in(12)) request_.mutable_conditions()->set_exposed(true);
    if (request_.has_change() && random_.one_in(4)) change().set_report_stakes(true);
  }

  v1::Shape shape() {
    if (random_.one_in(3)) return polygon();
    const double x = coordinate();
    const double y = coordinate();
    const double size = random_.between(0, 5);
    return random_.one_in(2) ? client::circle(x, y, size)
                             : client::rect(x, y, size, random_.between(0, 5));
  }

 private:
  static constexpr std::size_t kZones = 5;

  static std::string zone_name(std::size_t index) { return {static_cast<char>('a' + index)}; }

  v1::Change& change() { return *request_.mutable_change(); }
  v1::Removal& removal() { return *change().mutable_remove(); }
  double coordinate() { return random_.between(-3, 3); }
  double radius() { return std::array{0.5, 1.0, 1.0, 2.0, 2.0, 2.5, 3.0, 5.0}[random_.below(8)]; }
  std::string owner() {
    if (!habits_.player.empty() && !random_.one_in(20)) return habits_.player;
    return kOwners.at(random_.below(kOwners.size()));
  }
  std::string tag() { return std::array{"", "", "win", "ann"}[random_.below(4)]; }

  // Gives a limit once in `odds` times, and otherwise 0. Denominations are small, and so are some
  // limits.
  std::uint64_t limit(std::size_t odds, std::size_t most) {
    return random_.one_in(odds) ? random_.below(random_.one_in(3) ? most / 20 : most) : 0;
  }

  v1::Shape polygon() {
    std::vector<std::vector<client::Vertex>> rings(random_.one_in(4) ? 2 : 1);
    for (std::vector<client::Vertex>& ring : rings) {
      for (int left = random_.between(3, 5); left != 0; --left)
        ring.push_back({2 * coordinate(), 2 * coordinate()});
    }
    return client::polygon_of_rings(rings);
  }

  void add_grants(google::protobuf::RepeatedPtrField<v1::AllowanceGrant>& grants) {
    for (const char* owner : kOwners) {
      if (random_.one_in(4)) continue;
      v1::AllowanceGrant& grant = *grants.Add();
      grant.set_owner(random_.one_in(40) ? "ann" : owner);
      grant.set_value(limit(1, 500));
      if (random_.one_in(8))
        grant.set_expected(random_.one_in(2) ? model_.allowance(owner).value() : 0);
    }
  }

  std::uint64_t chip_id() {
    if (model_.chips().empty() || random_.one_in(20)) return random_.below(50);
    const v1::Chip* chip = nullptr;
    // A player mostly names a chip of their own, or else the top one, which others want too.
    for (int tries = 0; tries < 4; ++tries) {
      chip = &model_.chips()[random_.below(model_.chips().size())];
      if (habits_.player.empty() || chip->owner() == habits_.player) return chip->id();
    }
    return random_.one_in(2) ? chip->id() : model_.chips().back().id();
  }

  std::string known_zone() {
    const auto& zones = model_.zones();
    if (zones.empty() || random_.one_in(10)) return zone_name(random_.below(kZones));
    const auto index = static_cast<std::ptrdiff_t>(random_.below(zones.size()));
    return std::next(zones.begin(), index)->second.name();
  }

  void write(v1::Point& point) {
    point.set_x(coordinate());
    point.set_y(coordinate());
  }

  void write(v1::Zone& zone, const std::string& name) {
    zone.set_name(name);
    *zone.mutable_shape() = shape();
    zone.set_priority(random_.between(-1, 1));
    zone.set_accepts(static_cast<v1::Contact>(random_.below(4)));
    zone.set_budget(random_.between(0, 3));
    zone.set_stack(!habits_.scatters || random_.one_in(6));
    zone.set_min(limit(6, 60));
    zone.set_max(limit(6, 200));
    zone.set_max_total(limit(8, 400));
    if (random_.one_in(3)) zone.set_group(random_.one_in(4) ? "odd" : "side");
  }

  void drop(std::size_t count) {
    const std::string zone = model_.zones().empty() || !random_.one_in(3) ? "" : known_zone();
    const bool has_denominations = !model_.settings().denominations().empty();
    for (; count != 0; --count) {
      v1::Drop& drop = *change().add_drops();
      if (zone.empty() || random_.one_in(4)) {
        write(*drop.mutable_at());
      } else {
        drop.set_zone(zone);
      }
      // A thrown chip is mostly small enough to scatter.
      if (!has_denominations || random_.one_in(40))
        drop.set_radius(drop.has_zone() && !random_.one_in(4) ? 0.5 : radius());
      drop.set_value(has_denominations && !random_.one_in(40) ? 1 + random_.below(3)
                                                              : random_.below(100));
      if (habits_.player.empty() || random_.one_in(2)) drop.set_owner(owner());
      drop.set_tag(tag());
    }
  }

  Random& random_;
  const Model& model_;
  const Habits& habits_;
  v1::Request& request_;
};

struct Kind {
  std::size_t weight;
  void (Writer::*write)();
};

constexpr std::array kKinds{
    Kind{30, &Writer::drop_some},
    Kind{2, &Writer::drop_many},
    Kind{10, &Writer::move},
    Kind{10, &Writer::remove_ids},
    Kind{6, &Writer::remove_matching},
    Kind{2, &Writer::remove_all},
    Kind{10, &Writer::mix},
    Kind{1, &Writer::do_nothing},
    Kind{6, &Writer::set_zones},
    Kind{3, &Writer::remove_zones},
    Kind{10, &Writer::open},
    Kind{3, &Writer::seal},
    Kind{2, &Writer::replace_settings},
    Kind{1, &Writer::grant},
    Kind{3, &Writer::announce},
};

}  // namespace

v1::Request random_create(Random& random, const std::string& table, const Habits& habits) {
  v1::Request request;
  request.set_table(table);
  Writer(random, Model(), habits, request).create();
  return request;
}

v1::Request random_edit(Random& random, const std::string& table, const Model& model,
                        const Habits& habits) {
  std::size_t total = 0;
  for (const Kind& kind : kKinds) total += kind.weight;
  std::size_t index = 0;
  for (std::size_t lot = random.below(total); lot >= kKinds[index].weight; ++index)
    lot -= kKinds[index].weight;

  v1::Request request;
  request.set_table(table);
  Writer writer(random, model, habits, request);
  const bool grants = model.settings().allowances() && random.one_in(6);
  (writer.*(grants ? &Writer::grant : kKinds[index].write))();
  // Few of a player's commands are those of a dealer.
  if (!habits.player.empty() && !request.has_change() && !random.one_in(8)) writer.drop_some();
  writer.add_conditions();
  return request;
}

v1::Request random_query(Random& random, const std::string& table) {
  v1::Request unused;
  v1::Request query;
  query.set_table(table);
  switch (random.below(11)) {
    case 8:
      query.mutable_list_rounds()->set_all_epochs(random.one_in(2));
      return query;
    case 9:
    case 10:
      query.mutable_list_bets()->set_round(random.below(3));
      if (random.one_in(4)) query.mutable_list_bets()->set_owner("bob");
      return query;
    case 0:
      return client::list_chips(table);
    case 1:
      return client::hit(table, Writer(random, Model(), Habits(), unused).shape());
    case 2:
      return client::get_totals(table, random.below(3));
    case 3:
      return client::list_tables();
    default:
      return client::get_summary(table);
  }
}

}  // namespace baize::tests
