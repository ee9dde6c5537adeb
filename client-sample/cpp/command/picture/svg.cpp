#include "command/picture/svg.hpp"

#include <fmt/format.h>

#include "command/output/text.hpp"

namespace baize::command {

std::string attributes(const Box& box) {
  return fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", box.left, box.top,
                     box.width, box.height);
}

std::string draw_text(double x, double y, double size, std::string_view style,
                      std::string_view text) {
  return fmt::format(R"(<text x="{:.2f}" y="{:.2f}" font-size="{:.2f}"{}>{}</text>)", x, y, size,
                     style, xml_escape(text));
}

std::string draw_box(const Box& box, bool round) {
  if (!round) return fmt::format("<rect {}/>", attributes(box));
  return fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"/>)", box.center_x(),
                     box.center_y(), box.width / 2);
}

// Round ends leave a mark where a ring is a single point.
std::string draw_polygon(const Outline& polygon) {
  std::string path;
  for (const Outline::Ring& ring : polygon.rings()) {
    char step = 'M';
    for (const Point& point : ring) {
      path += fmt::format("{}{:.2f} {:.2f}", step, point.x, point.y);
      step = 'L';
    }
    path += 'Z';
  }
  return fmt::format(
      R"(<path d="{}" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round"/>)", path);
}

}  // namespace baize::command
