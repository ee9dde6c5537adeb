#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "baize/client/client.hpp"
#include "geometry/shapes.hpp"

namespace baize::bench {

inline v1::Reply accepted(client::Result result) {
  if (!result.accepted()) throw std::runtime_error(client::describe(result.refusal()));
  return std::move(result.reply);
}

// Drops the chips for 100 owners, `at_once` in each command, and waits until all are durable.
inline void fill(client::Client& dealer, const std::string& table,
                 std::span<const geometry::Circle> chips, std::size_t at_once) {
  constexpr std::size_t kInFlight = 16;
  const double steps = static_cast<double>(geometry::to_steps(1));
  for (std::size_t first = 0; first < chips.size(); first += at_once) {
    v1::Change change;
    for (std::size_t index = first; index < std::min(first + at_once, chips.size()); ++index) {
      const auto [x, y, radius] = chips[index];
      client::add_drop(change, {x / steps, y / steps, radius / steps, 25,
                                "player-" + std::to_string(index % 100)});
    }
    dealer.send(client::change(table, std::move(change)), accepted);
    dealer.run_until([&] { return dealer.unfinished() < kInFlight; });
  }
  dealer.run_until([&] { return dealer.unfinished() == 0; });
}

}  // namespace baize::bench
