// Usage: run-cases FOLDER
// Runs the geometry cases of tests/cases through the C library, and fails if any answer differs. It
// needs no test framework, so that it can be built for any platform that the library is.

#include <baize_pile.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Json = nlohmann::json;
using Pile = std::unique_ptr<baize_pile, decltype(&baize_pile_destroy)>;

void check(int error) {
  if (error != BAIZE_OK) throw std::runtime_error(baize_pile_error_message(error));
}

void expect(const Json& found, const Json& wanted) {
  if (found != wanted) throw std::runtime_error("got " + found.dump() + " for " + wanted.dump());
}

std::uint64_t drop(const Pile& pile, const Json& chip) {
  std::uint64_t id = 0;
  check(baize_pile_drop(pile.get(), chip[0], chip[1], chip[2], &id));
  return id;
}

std::string states_of(const Pile& pile, std::uint64_t last_id) {
  std::string letters;
  for (std::uint64_t id = 1; id <= last_id; ++id) {
    int state = 0;
    const int error = baize_pile_state(pile.get(), id, &state);
    if (error != BAIZE_ERROR_UNKNOWN_ID) check(error);
    letters += "-epc"[state];
  }
  return letters;
}

void run_coverage(const Json& scene) {
  const Pile pile(baize_pile_create(), baize_pile_destroy);
  std::vector<std::uint64_t> buried_by(scene["chips"].size());
  for (const Json& chip : scene["chips"]) {
    drop(pile, chip);
    const baize_change* changes = nullptr;
    std::size_t count = 0;
    check(baize_pile_changes(pile.get(), &changes, &count));
    for (const baize_change& change : std::span(changes, count))
      buried_by.at(change.id - 1) = change.buried_by;
  }
  expect(states_of(pile, buried_by.size()), scene["states"]);
  expect(buried_by, scene["buried_by"]);
}

void run_edits(const Json& scene) {
  const Pile pile(baize_pile_create(), baize_pile_destroy);
  std::uint64_t last_id = 0;
  for (const Json& step : scene["steps"]) {
    if (step.contains("place")) {
      last_id = drop(pile, step["place"]);
    } else if (step.contains("move")) {
      const Json& move = step["move"];
      check(baize_pile_move(pile.get(), move[0], move[1], move[2]));
    } else {
      const std::uint64_t id = step["remove"];
      check(baize_pile_remove(pile.get(), &id, 1));
    }
    expect(states_of(pile, last_id), step["states"]);
  }
}

void expect_contact(const baize_shape& shape, const Json& chip, const Json& wanted) {
  constexpr std::array kNames{"none", "touch", "center", "inside"};
  int contact = 0;
  check(baize_pile_contact(&shape, chip[0], chip[1], chip[2], &contact));
  expect(kNames.at(static_cast<std::size_t>(contact)), wanted);
}

void run_contact(const Json& scene) {
  const bool is_circle = scene.contains("circle");
  const std::vector<double> lengths = scene[is_circle ? "circle" : "rect"];
  baize_shape shape{};
  shape.kind = is_circle ? BAIZE_SHAPE_CIRCLE : BAIZE_SHAPE_RECT;
  shape.x = lengths[0];
  shape.y = lengths[1];
  shape.radius = shape.width = lengths[2];
  shape.height = lengths.back();
  expect_contact(shape, scene["chip"], scene["contact"]);
}

void run_polygon(const Json& scene) {
  std::vector<std::uint32_t> sizes;
  std::vector<double> points;
  for (const Json& ring : scene["polygon"]) {
    sizes.push_back(static_cast<std::uint32_t>(ring.size()));
    for (const Json& point : ring) points.insert(points.end(), {point[0], point[1]});
  }
  baize_shape shape{};
  shape.kind = BAIZE_SHAPE_POLYGON;
  shape.ring_count = static_cast<std::uint32_t>(sizes.size());
  shape.ring_sizes = sizes.data();
  shape.points = points.data();
  for (std::size_t index = 0; index < scene["chips"].size(); ++index)
    expect_contact(shape, scene["chips"][index], scene["contacts"][index]);
}

bool passes(const std::string& path, void (*run)(const Json&)) {
  std::ifstream file(path);
  int lines = 0;
  int failures = 0;
  for (std::string line; std::getline(file, line);) {
    ++lines;
    try {
      run(Json::parse(line));
    } catch (const std::exception& error) {
      std::cout << path << ":" << lines << ": " << error.what() << "\n";
      ++failures;
    }
  }
  std::cout << path << ": " << lines - failures << " of " << lines << " cases pass\n";
  return lines > 0 && failures == 0;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "Usage: run-cases FOLDER\n";
    return 2;
  }
  const std::string folder = arguments[1];
  const std::array results{passes(folder + "/coverage.jsonl", run_coverage),
                           passes(folder + "/edits.jsonl", run_edits),
                           passes(folder + "/contact.jsonl", run_contact),
                           passes(folder + "/polygon.jsonl", run_polygon)};
  return std::find(results.begin(), results.end(), false) == results.end() ? 0 : 1;
}
