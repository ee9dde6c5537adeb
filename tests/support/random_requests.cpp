#include "support/random_requests.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "baize/client/requests.hpp"

namespace baize::tests {
namespace {

// Each member writes one kind of command into the request. To add a kind, add a member and its
// line in kKinds, and teach Model what it does.
class Writer {
 public:
  Writer(Random& random, const Model& model, v1::Request& request)
      : random_(random), model_(model), request_(request) {}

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
  }

  v1::Shape shape() {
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
  std::string owner() { return std::array{"", "ann", "bob", "zoë"}[random_.below(4)]; }
  std::string tag() { return std::array{"", "", "win", "ann"}[random_.below(4)]; }

  std::uint64_t chip_id() {
    if (model_.chips().empty() || random_.one_in(20)) return random_.below(50);
    return model_.chips()[random_.below(model_.chips().size())].id();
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
  }

  void drop(std::size_t count) {
    for (; count != 0; --count) {
      v1::Drop& drop = *change().add_drops();
      write(*drop.mutable_at());
      drop.set_radius(std::array{0.5, 1.0, 1.0, 2.0, 2.0, 2.5, 3.0, 5.0}[random_.below(8)]);
      drop.set_value(random_.below(100));
      drop.set_owner(owner());
      drop.set_tag(tag());
    }
  }

  Random& random_;
  const Model& model_;
  v1::Request& request_;
};

struct Kind {
  std::size_t weight;
  void (Writer::*write)();
};

constexpr std::array kKinds{
    Kind{30, &Writer::drop_some},   Kind{2, &Writer::drop_many},       Kind{10, &Writer::move},
    Kind{10, &Writer::remove_ids},  Kind{6, &Writer::remove_matching}, Kind{2, &Writer::remove_all},
    Kind{10, &Writer::mix},         Kind{1, &Writer::do_nothing},      Kind{6, &Writer::set_zones},
    Kind{3, &Writer::remove_zones},
};

}  // namespace

v1::Request random_create(Random& random, const std::string& table) {
  v1::Request request;
  request.set_table(table);
  Writer(random, Model(), request).create();
  return request;
}

v1::Request random_edit(Random& random, const std::string& table, const Model& model) {
  std::size_t total = 0;
  for (const Kind& kind : kKinds) total += kind.weight;
  std::size_t index = 0;
  for (std::size_t lot = random.below(total); lot >= kKinds[index].weight; ++index)
    lot -= kKinds[index].weight;

  v1::Request request;
  request.set_table(table);
  Writer writer(random, model, request);
  (writer.*kKinds[index].write)();
  return request;
}

v1::Request random_query(Random& random, const std::string& table) {
  v1::Request unused;
  switch (random.below(8)) {
    case 0:
      return client::list_chips(table);
    case 1:
      return client::hit(table, Writer(random, Model(), unused).shape());
    case 2:
      return client::get_totals(table);
    case 3:
      return client::list_tables();
    default:
      return client::get_summary(table);
  }
}

}  // namespace baize::tests
