#include "command/commands/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "baize/client/requests.hpp"
#include "command/failure.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

std::vector<double> numbers_of(const Arguments& arguments,
                               const std::vector<std::string_view>& names) {
  const std::vector<Word>& words = arguments.all("NUMBERS");
  if (words.size() != names.size()) {
    throw UsageError(fmt::format("a {} takes {} numbers, {}, not {}", arguments.at("SHAPE").text(),
                                 names.size(), fmt::join(names, " "), words.size()));
  }
  std::vector<double> numbers;
  for (std::size_t index = 0; index < names.size(); ++index) {
    numbers.push_back(Word(std::string(names[index]), words[index].bytes()).number());
  }
  return numbers;
}

v1::Shape read_point(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y"});
  return client::point(numbers[0], numbers[1]);
}

v1::Shape read_circle(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y", "RADIUS"});
  return client::circle(numbers[0], numbers[1], numbers[2]);
}

v1::Shape read_rect(const Arguments& arguments) {
  const std::vector<double> numbers = numbers_of(arguments, {"X", "Y", "WIDTH", "HEIGHT"});
  return client::rect(numbers[0], numbers[1], numbers[2], numbers[3]);
}

// `number` counts the polygon's rings from 1.
std::vector<client::Vertex> read_ring(const std::vector<Word>& words, std::size_t number) {
  std::vector<double> numbers;
  for (const Word& word : words) {
    const std::string name =
        fmt::format("{} of point {} of ring {}", numbers.size() % 2 == 0 ? 'X' : 'Y',
                    numbers.size() / 2 + 1, number);
    numbers.push_back(Word(name, word.bytes()).number());
  }
  if (numbers.size() < 6 || numbers.size() % 2 != 0) {
    throw UsageError(fmt::format("ring {} needs X Y for each of 3 or more points, and has {}",
                                 number, counted(numbers.size(), "number")));
  }
  std::vector<client::Vertex> ring;
  for (std::size_t index = 0; index < numbers.size(); index += 2) {
    ring.push_back({numbers[index], numbers[index + 1]});
  }
  return ring;
}

v1::Shape read_polygon(const Arguments& arguments) {
  std::vector<std::vector<client::Vertex>> rings;
  std::vector<Word> words;
  for (const Word& word : arguments.all("NUMBERS")) {
    if (word.bytes() == "/") {
      rings.push_back(read_ring(words, rings.size() + 1));
      words.clear();
    } else {
      words.push_back(word);
    }
  }
  rings.push_back(read_ring(words, rings.size() + 1));
  return client::polygon_of_rings(rings);
}

}  // namespace

v1::Shape shape_of(const Arguments& arguments, Points points) {
  using Reader = v1::Shape (*)(const Arguments&);
  const Word& kind = arguments.at("SHAPE");
  const Reader read =
      points == Points::kAllowed
          ? kind.choice<Reader>({{"point", read_point},
                                 {"circle", read_circle},
                                 {"rect", read_rect},
                                 {"polygon", read_polygon}})
          : kind.choice<Reader>(
                {{"circle", read_circle}, {"rect", read_rect}, {"polygon", read_polygon}});
  return read(arguments);
}

}  // namespace baize::command
