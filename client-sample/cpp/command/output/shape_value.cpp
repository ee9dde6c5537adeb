#include "command/output/shape_value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <utility>
#include <vector>

#include "command/output/records.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

// More than these would push the other columns off a terminal.
constexpr std::size_t kMaxPointsShown = 6;

Value polygon_value(const v1::Polygon& polygon) {
  std::vector<std::string> typed_rings;
  std::vector<std::string> json_rings;
  std::size_t points = 0;
  for (const v1::Ring& ring : polygon.rings()) {
    std::vector<std::string> typed;
    std::vector<std::string> json;
    for (const v1::Point& point : ring.points()) {
      typed.push_back(fmt::format("{} {}", decimal(point.x()), decimal(point.y())));
      json.push_back(fmt::format("[{},{}]", decimal(point.x()), decimal(point.y())));
    }
    typed_rings.push_back(fmt::to_string(fmt::join(typed, " ")));
    json_rings.push_back(fmt::format("[{}]", fmt::join(json, ",")));
    points += typed.size();
  }
  Value value = Value::compound(
      fmt::format("polygon {}", fmt::join(typed_rings, " / ")),
      fmt::format(R"({{"kind":"polygon","rings":[{}]}})", fmt::join(json_rings, ",")));
  if (points <= kMaxPointsShown) return value;
  std::string summary = "polygon of " + counted(points, "point");
  if (typed_rings.size() > 1) summary += " in " + counted(typed_rings.size(), "ring");
  return std::move(value).abridged(std::move(summary));
}

}  // namespace

Value shape_value(const v1::Shape& shape) {
  if (shape.has_polygon()) return polygon_value(shape.polygon());
  std::string text = "unknown";
  Record sizes;
  if (shape.has_circle()) {
    const v1::Circle& circle = shape.circle();
    text = "circle";
    sizes = {{"x", Value::number(circle.x())},
             {"y", Value::number(circle.y())},
             {"radius", Value::number(circle.radius())}};
  } else if (shape.has_rect()) {
    const v1::Rect& rect = shape.rect();
    text = "rect";
    sizes = {{"x", Value::number(rect.x())},
             {"y", Value::number(rect.y())},
             {"width", Value::number(rect.width())},
             {"height", Value::number(rect.height())}};
  }
  std::string json = json_object(Record{{"kind", Value::text(text)}} + sizes);
  for (const Field& size : sizes) text += ' ' + size.value.for_terminal();
  return Value::compound(std::move(text), std::move(json));
}

}  // namespace baize::command
