// Times the piles and commands that are hardest on a table, each at its usual size and at ten times
// that, through the same check and run as the server's. It also times what zones and house rules
// add to a command. It fails if a cost passes its bound.

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <string_view>
#include <vector>

#include "felt.hpp"
#include "overheads.hpp"
#include "timed_table.hpp"

namespace baize::bench {
namespace {

using geometry::Circle;
using geometry::Length;

constexpr Length kUnit = 10'000;

std::vector<Circle> make(std::size_t count, const std::function<Circle(Length)>& chip) {
  std::vector<Circle> chips;
  chips.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    chips.push_back(chip(static_cast<Length>(index)));
  return chips;
}

std::vector<Circle> stack(std::size_t count) { return {count, Circle{0, 0, kUnit}}; }

// On whole units, where rims of radius 5 meet in twelve lattice points each.
std::vector<Circle> ties(std::size_t count) {
  std::vector<Circle> chips = scatter(count, 100, 1);
  for (Circle& chip : chips) chip = {chip.x / kUnit * kUnit, chip.y / kUnit * kUnit, 5 * kUnit};
  return chips;
}

std::vector<Circle> fan(std::size_t count) {
  return make(count, [](Length index) { return Circle{index, 0, kUnit}; });
}

std::vector<Circle> ring(std::size_t count) {
  return make(count, [count](Length index) {
    const double angle = 2 * std::numbers::pi * index / static_cast<double>(count);
    return Circle{static_cast<Length>(50 * kUnit * std::cos(angle)),
                  static_cast<Length>(50 * kUnit * std::sin(angle)), 100 * kUnit};
  });
}

// Radii of 0.01, 0.1, 1 and 10, each ten times as rare as the one before.
std::vector<Circle> mixed(std::size_t count) {
  std::vector<Circle> chips = scatter(count, 100, 1);
  for (std::size_t index = 0; index < count; ++index) {
    chips[index].radius = kUnit / 100;
    for (std::size_t every = 10; every <= 1000 && index % every == 0; every *= 10)
      chips[index].radius *= 10;
  }
  return chips;
}

template <std::vector<Circle> (*Pile)(std::size_t)>
double time_drops(std::size_t count) {
  TimedTable bench;
  bench.drop(Pile(count));
  return bench.lap(count);
}

TimedTable piled(const std::vector<Circle>& chips) {
  TimedTable bench;
  bench.drop(chips);
  bench.lap();
  return bench;
}

constexpr std::size_t kRepeats = 2'000;

double remove_tops(const std::vector<Circle>& chips) {
  TimedTable bench = piled(chips);
  for (std::size_t index = 0; index < kRepeats; ++index) bench.remove(bench.last_id() - index);
  return bench.lap(kRepeats);
}

double move_top(std::size_t count) {
  TimedTable bench = piled(scatter(count, 20, 1));
  for (const Circle& spot : scatter(kRepeats, 20, 2)) bench.move(bench.last_id(), spot);
  return bench.lap(kRepeats);
}

double lift_lid(std::vector<Circle> chips, const Circle& lid) {
  chips.push_back(lid);
  TimedTable bench = piled(chips);
  bench.remove(bench.last_id());
  return bench.lap(chips.size());
}

double sweep_zone(std::size_t count) {
  TimedTable bench = piled(scatter(count, 20, 1));
  bench.run(tile(2, 20));
  bench.lap();
  bench.sweep("0");
  return bench.lap(count);
}

double set_zones(std::size_t count, int across) {
  TimedTable bench = piled(scatter(count, 100, 1));
  bench.run(tile(across, 100));
  return bench.lap(count);
}

double drop_on_zones(std::size_t count) {
  TimedTable bench;
  bench.run(tile(32, 100));
  bench.lap();
  bench.drop(scatter(count, 100, 1));
  return bench.lap(count);
}

struct Case {
  const char* name;
  const char* unit;
  std::size_t usual;
  // The most that the cost of one unit may grow at ten times the size.
  double bound;
  std::function<double(std::size_t)> microseconds;
};

// These allow for caches, for a noisy machine, and for the longer edge of a deeper pile.
constexpr double kConstant = 3;
constexpr double kLinear = 20;

std::vector<Case> cases() {
  constexpr std::size_t kDeep = 99'000;
  constexpr std::size_t kCrowd = 409;
  return {
      {"stack of identical chips", "drop", kDeep, kConstant, time_drops<stack>},
      {"stack: remove the top", "removal", kDeep, kConstant,
       [](auto count) { return remove_tops(stack(count)); }},
      {"grid of exact ties", "drop", kDeep, kConstant, time_drops<ties>},
      {"fan", "drop", kCrowd, kLinear, time_drops<fan>},
      {"ring", "drop", kCrowd, kLinear, time_drops<ring>},
      {"fan: remove its lid", "chip under it", kCrowd, kLinear,
       [](auto count) {
         return lift_lid(fan(count), {0, 0, 2 * kUnit});
       }},
      {"radii 0.01 to 10", "drop", kDeep, kConstant, time_drops<mixed>},
      // A large chip uncovers all the small ones that showed beneath it, and they grow denser.
      {"radii 0.01 to 10: remove the top", "removal", kDeep, kLinear,
       [](auto count) { return remove_tops(mixed(count)); }},
      {"deep pile: remove the top", "removal", kDeep, kConstant,
       [](auto count) { return remove_tops(scatter(count, 20, 1)); }},
      {"deep pile: move the top", "move", kDeep, kConstant, move_top},
      {"deep pile: remove its lid", "chip under it", kDeep, kConstant,
       [](auto count) {
         return lift_lid(scatter(count, 20, 1), {10 * kUnit, 10 * kUnit, 20 * kUnit});
       }},
      {"sweep a quarter", "chip on the table", kDeep, kConstant, sweep_zone},
      {"set a zone", "chip on the table", kDeep, kConstant,
       [](auto count) { return set_zones(count, 1); }},
      {"set 1,024 zones", "chip on the table", kDeep, kConstant,
       [](auto count) { return set_zones(count, 32); }},
      {"drop among 1,024 zones", "drop", kDeep, kConstant, drop_on_zones},
  };
}

bool run_cases(std::string_view wanted) {
  fmt::print("{:<34}{:<20}{:>8}{:>10}{:>12}{:>8}{:>7}\n", "case", "CPU µs for each", "size",
             "usual", "ten times", "growth", "bound");
  bool holds = true;
  bool has_run = false;
  for (const Case& one : cases()) {
    if (std::string_view(one.name).find(wanted) == std::string_view::npos) continue;
    const double usual = one.microseconds(one.usual);
    const double large = one.microseconds(10 * one.usual);
    const bool is_within = large <= one.bound * usual;
    fmt::print("{:<34}{:<20}{:>8}{:>10.2f}{:>12.2f}{:>8.1f}{:>7}{}\n", one.name, one.unit,
               one.usual, usual, large, large / usual, one.bound, is_within ? "" : "  EXCEEDED");
    std::fflush(stdout);
    holds &= is_within;
    has_run = true;
  }

  fmt::print("\n{:<34}{:>16}{:>10}{:>8}{:>7}\n", "overhead", "CPU µs without", "with", "ratio",
             "bound");
  for (const Overhead& one : overheads()) {
    if (std::string_view(one.name).find(wanted) == std::string_view::npos) continue;
    const auto [without, with] = one.measure();
    const bool is_within = with <= one.bound * without;
    fmt::print("{:<34}{:>16.2f}{:>10.2f}{:>8.2f}{:>7}{}\n", one.name, without, with, with / without,
               one.bound, is_within ? "" : "  EXCEEDED");
    holds &= is_within;
    has_run = true;
  }
  if (!has_run) fmt::print(stderr, "no case has \"{}\" in its name\n", wanted);
  return holds && has_run;
}

}  // namespace
}  // namespace baize::bench

int main(int argc, char** argv) {
  try {
    return baize::bench::run_cases(argc > 1 ? argv[1] : "") ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
