#include "command/picture/zone_art.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "baize/wire/text.hpp"
#include "command/output/records.hpp"
#include "command/output/text.hpp"
#include "command/picture/labels.hpp"
#include "command/picture/svg.hpp"

namespace baize::command {
namespace {

// In pixels. A zone of no size still gets a mark.
constexpr double kMinZoneSize = 3;

// The zones of a group are bets against each other, so they take these colors in turn. They are
// darker than the chips that lie on them.
constexpr std::array<std::string_view, 4> kGroupColors = {"#7d1a20", "#173a75", "#6b4a12",
                                                          "#43245f"};

// A name whose last word is a color paints its zone, and is printed without that word.
void dye(Label& label) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kColors = {
      {{"red", "#b3202a"}, {"black", "#17171b"}, {"green", "#1c9a52"}, {"blue", "#1f4e9e"}}};
  const std::size_t gap = label.name.find_last_of(" -_");
  const std::string last_word = label.name.substr(gap == std::string::npos ? 0 : gap + 1);
  label.lettering = label.name;
  for (const auto& [word, color] : kColors) {
    if (word != last_word) continue;
    label.color = color;
    label.lettering = label.name.substr(0, gap);
  }
}

// A felt shows the limits that one player must keep to.
std::string limits_of(const v1::Zone& zone) {
  std::vector<std::string> limits;
  if (zone.min() != 0) limits.push_back(fmt::format("min {}", zone.min()));
  if (zone.max() != 0) limits.push_back(fmt::format("max {}", zone.max()));
  return fmt::to_string(fmt::join(limits, " \u00B7 "));
}

Label label_of(const v1::Zone& zone, const v1::ZoneTotal& total, const Box& box,
               const Frame& frame) {
  Label label{.zone = Box::around(box.center_x(), box.center_y(), std::max(box.width, kMinZoneSize),
                                  std::max(box.height, kMinZoneSize)),
              .round = zone.shape().has_circle(),
              .name = wire::printable(zone.name()),
              .total = total.count() == 0 ? "" : describe_total(total.count(), total.value()),
              .priority = zone.priority(),
              .limits = limits_of(zone),
              .rules = describe_rules(zone)};
  if (zone.shape().has_polygon()) {
    label.polygon = Outline(zone.shape().polygon(), frame);
    label.center = frame.to_pixels(Point{zone.center().x(), zone.center().y()});
  }
  return label;
}

// Lowest priority first.
std::vector<Label> label_zones(const v1::Summary& summary, const Frame& frame) {
  std::vector<Label> labels;
  std::map<std::string_view, std::size_t> group_sizes;
  for (int index = 0; index < summary.zones_size(); ++index) {
    const v1::Zone& zone = summary.zones(index);
    const auto bounds = bounds_of(zone.shape());
    if (!bounds) continue;
    Label& label = labels.emplace_back(
        label_of(zone, total_at(summary, index), frame.to_pixels(*bounds), frame));
    if (!zone.group().empty()) {
      label.color = kGroupColors.at(group_sizes[zone.group()]++ % kGroupColors.size());
    }
    dye(label);
  }
  place_labels(labels, frame.felt());
  std::stable_sort(labels.begin(), labels.end(), [](const Label& one, const Label& other) {
    return one.priority < other.priority;
  });
  return labels;
}

std::string one_line(const Label& label) {
  return label.name + ": " + (label.total.empty() ? "no chips" : label.total);
}

std::string draw_shape(const Label& label) {
  return label.polygon ? draw_polygon(*label.polygon) : draw_box(label.zone, label.round);
}

// An unmarked zone keeps its tooltip.
std::string draw_area(const Label& label) {
  std::string style;
  if (!label.color.empty()) style = fmt::format(R"( fill="{}" fill-opacity="1")", label.color);
  if (label.is_unmarked) style = R"( opacity="0")";
  const std::string tooltip = one_line(label) + (label.rules.empty() ? "" : "; " + label.rules);
  return fmt::format("<g class=\"zone\"{}><title>{}</title>{}</g>\n", style, xml_escape(tooltip),
                     draw_shape(label));
}

std::string draw_print(const Label& label, const Box& print) {
  std::string turn;
  if (label.tilt != 0) {
    turn = fmt::format(R"svg( transform="rotate({:.1f} {:.2f} {:.2f})")svg", label.tilt,
                       print.center_x(), print.center_y());
  }
  const auto fill = [](const Box& box, const std::string& style, std::string_view text) {
    return draw_text(box.center_x(), box.top + 0.83 * box.height, box.height, style, text) + '\n';
  };
  std::string svg = fill(print, turn, label.lettering);
  if (label.limits_print) {
    svg += fill(*label.limits_print,
                turn + R"( class="limits" font-weight="normal" fill-opacity=".8")", label.limits);
  }
  return svg;
}

std::string draw_plate(const Label& label, const Box& plate) {
  const double baseline = plate.top + 2 + label.font_size * 0.97;
  std::string svg = fmt::format(
      R"(<g class="label"><rect {} rx="5" fill="#06240f" fill-opacity=".85"/>)", attributes(plate));
  svg += draw_text(plate.center_x(), baseline, label.font_size,
                   R"( font-weight="bold" fill="#f3dc9b")", label.name);
  if (!label.total.empty()) {
    const double size = label.font_size * kTotalScale;
    svg += draw_text(plate.center_x(), baseline + size * kLineHeight, size, R"( fill="#fff")",
                     label.total);
  }
  return svg + "</g>\n";
}

}  // namespace

ZoneArt draw_zones(const v1::Summary& summary, const Frame& frame) {
  ZoneArt art;
  for (const Label& label : label_zones(summary, frame)) {
    art.areas += draw_area(label);
    if (label.print) art.prints += draw_print(label, *label.print);
    if (label.plate || !(label.is_unmarked || label.print))
      art.outlines += draw_shape(label) + '\n';
    if (label.plate) {
      art.plates += draw_plate(label, *label.plate);
    } else if (!label.total.empty()) {
      art.unlabelled.push_back(one_line(label));
    }
  }
  std::sort(art.unlabelled.begin(), art.unlabelled.end());
  return art;
}

std::string draw_bounds(const v1::Shape& bounds, const Frame& frame) {
  const std::optional<Box> box = bounds_of(bounds);
  if (!box) return "";
  return fmt::format("<g class=\"bounds\" stroke-dasharray=\"3 6\">{}</g>\n",
                     bounds.has_polygon() ? draw_polygon(Outline(bounds.polygon(), frame))
                                          : draw_box(frame.to_pixels(*box), bounds.has_circle()));
}

}  // namespace baize::command
