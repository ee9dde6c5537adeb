#pragma once

#include <cstddef>
#include <ctime>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "codec/facts.hpp"
#include "codec/outputs.hpp"
#include "service/request_kinds.hpp"
#include "table/check.hpp"
#include "table/table.hpp"

namespace baize::bench {

// A table whose commands are decoded, checked, run and encoded as the server's are, and the CPU
// time that they have taken.
class TimedTable {
 public:
  void run(std::span<const v1::Request> commands) {
    const std::clock_t start = std::clock();
    for (const v1::Request& request : commands) {
      using google::protobuf::Arena;
      Arena arena(scratch_.data(), scratch_.size());
      WorkMeter work;
      const table::Command command = service::kind_of(request).decode(request);
      const table::Change change =
          table_.run(table::check(table_, command, {limits_, 0, random_, work}), 0);
      updates_.clear();
      codec::encode_update("t", table_, change, limits_, updates_);
      codec::encode_fact(table_, change, *Arena::CreateMessage<stored::Fact>(&arena));
      codec::encode_result(change, limits_, *Arena::CreateMessage<v1::ChangeResult>(&arena));
    }
    seconds_ += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  void run(const v1::Request& command) { run({&command, 1}); }

  // Drops the chips, 100 in each command.
  void drop(std::span<const geometry::Circle> chips) {
    constexpr std::size_t kBatch = 100;
    v1::Request request;
    for (const geometry::Circle& chip : chips) {
      v1::Drop& drop = *request.mutable_change()->add_drops();
      set_point(chip, *drop.mutable_at());
      drop.set_radius(geometry::to_units(chip.radius));
      if (static_cast<std::size_t>(request.change().drops_size()) < kBatch &&
          &chip != &chips.back())
        continue;
      run(request);
      request.Clear();
    }
  }

  void remove(std::uint64_t id) {
    v1::Request request;
    request.mutable_change()->mutable_remove()->add_ids(id);
    run(request);
  }

  void move(std::uint64_t id, const geometry::Circle& to) {
    v1::Request request;
    v1::Move& move = *request.mutable_change()->add_moves();
    move.set_id(id);
    set_point(to, *move.mutable_to());
    run(request);
  }

  void sweep(const std::string& zone) {
    v1::Request request;
    request.mutable_change()->mutable_remove()->mutable_matching()->set_zone(zone);
    run(request);
  }

  std::uint64_t last_id() const { return table_.chips().counters().last_id; }

  // Microseconds since the last call, for each of `count` things.
  double lap(std::size_t count = 1) {
    return std::exchange(seconds_, 0) * 1e6 / static_cast<double>(count);
  }

 private:
  static void set_point(const geometry::Circle& chip, v1::Point& point) {
    point.set_x(geometry::to_units(chip.x));
    point.set_y(geometry::to_units(chip.y));
  }

  codec::Limits limits_;
  table::Random random_{1};
  table::Table table_;
  // Like the server's, this lets the messages of a small command do without allocations.
  std::vector<char> scratch_ = std::vector<char>(64 * kKibibyte);
  std::string updates_;
  double seconds_ = 0;
};

// Gives a command that tiles a square at the origin with rects, named by their numbers from 0.
inline v1::Request tile(int across, double side) {
  v1::Request request;
  for (int index = 0; index < across * across; ++index) {
    v1::Zone& zone = *request.mutable_set_zones()->add_zones();
    zone.set_name(std::to_string(index));
    const int row = index / across;
    v1::Rect& rect = *zone.mutable_shape()->mutable_rect();
    rect.set_x(side / across * (index % across));
    rect.set_y(side / across * row);
    rect.set_width(side / across);
    rect.set_height(side / across);
  }
  return request;
}

}  // namespace baize::bench
