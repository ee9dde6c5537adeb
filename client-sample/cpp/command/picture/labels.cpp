#include "command/picture/labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "command/output/text.hpp"

namespace baize::command {
namespace {

constexpr std::array<double, 3> kFontSizes = {16, 13, 11};
constexpr std::array<double, 7> kPrintSizes = {48, 40, 32, 26, 20, 16, 13};
// Of its zone's width and height.
constexpr double kMaxPrintWidth = 0.86;
constexpr double kMaxPrintHeight = 0.36;
// The size of a zone's limits beside that of its lettering, and the least that can be read.
constexpr double kLimitsScale = 0.3;
constexpr double kMinLimitsSize = 10;
constexpr double kOutsideFontSize = 12;
constexpr double kGap = 4;
// Among more zones than this, a label next to its zone would seem to belong to another.
constexpr std::size_t kFewZones = 24;

Box plate_size(const Label& label, double font_size) {
  const double total_size = label.total.empty() ? 0 : font_size * kTotalScale;
  const double width =
      std::max(text_width(label.name, font_size), text_width(label.total, total_size));
  return {0, 0, width + font_size * 0.6, (font_size + total_size) * kLineHeight + 4};
}

Box moved(const Box& box, double x, double y) {
  return {box.left + x, box.top + y, box.width, box.height};
}

Box with_gap(const Box& box) {
  return Box::around(box.center_x(), box.center_y(), box.width + 2 * kGap, box.height + 2 * kGap);
}

bool lies_within(const Box& box, const Box& outer) {
  return box.left >= outer.left && box.right() <= outer.right() && box.top >= outer.top &&
         box.bottom() <= outer.bottom();
}

bool overlaps_zone(const Label& label, const Box& box) {
  return label.zone.overlaps(box) && (!label.polygon || label.polygon->overlaps(box));
}

// As high and as low as the box can slide from the polygon's centre, and then the centre itself.
std::vector<Box> spots_inside(const Outline& polygon, const Point& center, const Box& size) {
  const Box middle = Box::around(center.x, center.y, size.width, size.height);
  if (!polygon.holds(middle)) return {};
  std::vector<Box> spots;
  for (const double step : {-kGap, kGap}) {
    Box spot = middle;
    while (polygon.holds(with_gap(moved(spot, 0, step)))) spot = moved(spot, 0, step);
    spots.push_back(spot);
  }
  spots.push_back(middle);
  return spots;
}

std::vector<Box> spots_inside(const Label& label, const Box& size) {
  if (label.polygon) return spots_inside(*label.polygon, label.center, size);
  const Box& zone = label.zone;
  if (size.width + kGap > zone.width) return {};
  // How far from the zone's middle the plate's far edge may lie.
  const double half_height = label.round
                                 ? std::sqrt(zone.width * zone.width - size.width * size.width) / 2
                                 : zone.height / 2;
  const double room = half_height - size.height / 2;
  if (room < 0) return {};
  const double reach = std::max(0.0, room - kGap);
  std::vector<Box> spots;
  for (const double shift : {-reach, reach, 0.0}) {
    spots.push_back(Box::around(zone.center_x(), zone.center_y() + shift, size.width, size.height));
  }
  return spots;
}

// A side of a polygon's box may be far from the polygon. So the plate slides from the centre, in
// each of eight directions, until it has left the polygon. The nearest spot comes first.
std::vector<Box> spots_outside(const Outline& polygon, const Point& center, const Box& size,
                               const Box& felt) {
  constexpr std::array<Point, 8> kDirections = {
      {{0, -1}, {0, 1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};
  std::vector<Box> spots;
  for (const auto& [x, y] : kDirections) {
    Box spot = Box::around(center.x, center.y, size.width, size.height);
    while (polygon.overlaps(with_gap(spot))) spot = moved(spot, x, y);
    if (lies_within(spot, felt)) spots.push_back(spot);
  }
  const auto distance = [&center](const Box& spot) {
    return std::hypot(spot.center_x() - center.x, spot.center_y() - center.y);
  };
  std::stable_sort(spots.begin(), spots.end(), [&distance](const Box& one, const Box& other) {
    return distance(one) < distance(other);
  });
  return spots;
}

std::vector<Box> spots_outside(const Label& label, const Box& felt) {
  const Box size = plate_size(label, kOutsideFontSize);
  if (label.polygon) return spots_outside(*label.polygon, label.center, size, felt);
  const Box& zone = label.zone;
  const double across = (zone.width + size.width) / 2 + kGap;
  const double down = (zone.height + size.height) / 2 + kGap;
  std::vector<Box> spots;
  for (const auto& [x, y] : {std::array{0.0, -down}, {0.0, down}, {across, 0.0}, {-across, 0.0}}) {
    Box spot = Box::around(zone.center_x() + x, zone.center_y() + y, size.width, size.height);
    if (x == 0) spot.left = std::max(felt.left, std::min(spot.left, felt.right() - spot.width));
    if (lies_within(spot, felt)) spots.push_back(spot);
  }
  return spots;
}

bool take_if_free(const Box& spot, std::vector<Box>& taken) {
  const auto in_the_way = [&spot](const Box& other) { return other.overlaps(spot); };
  if (std::any_of(taken.begin(), taken.end(), in_the_way)) return false;
  taken.push_back(spot);
  return true;
}

// A short name is as large as a longer one beside it.
Box print_size(const Label& label, double font_size) {
  return {0, 0, std::max(text_width(label.lettering, font_size), 2 * font_size), font_size};
}

Box limits_under(const Box& print, const Label& label) {
  const double font_size = std::max(print.height * kLimitsScale, kMinLimitsSize);
  const double width = text_width(label.limits, font_size);
  return {print.center_x() - width / 2, print.bottom() + font_size / 2, width, font_size};
}

// Lettering is level, unless it can be larger along a narrow polygon.
void find_print_in_polygon(Label& label, const Outline& polygon, std::vector<Box>& taken) {
  const double slope = polygon.slope_near(label.center);
  const Outline levelled = polygon.turned(label.center, -slope);
  for (const double font_size : kPrintSizes) {
    const Box size = print_size(label, font_size);
    const Box print = Box::around(label.center.x, label.center.y, size.width, size.height);
    const bool is_level = polygon.holds(with_gap(print));
    const Outline& room = is_level ? polygon : levelled;
    if (!room.holds(with_gap(print)) || !take_if_free(print, taken)) continue;
    label.print = print;
    label.tilt = is_level ? 0 : slope;
    const Box limits = limits_under(print, label);
    if (!label.limits.empty() && room.holds(limits)) label.limits_print = limits;
    return;
  }
}

// For a zone that is a circle or a rect.
bool holds(const Label& label, const Box& box) {
  const Box& zone = label.zone;
  if (!label.round) return lies_within(box, zone);
  return std::hypot(std::abs(box.center_x() - zone.center_x()) + box.width / 2,
                    std::abs(box.center_y() - zone.center_y()) + box.height / 2) <= zone.width / 2;
}

void find_print(Label& label, std::vector<Box>& taken) {
  if (label.polygon) {
    find_print_in_polygon(label, *label.polygon, taken);
    return;
  }
  for (const double font_size : kPrintSizes) {
    const Box size = print_size(label, font_size);
    if (size.width > label.zone.width * kMaxPrintWidth ||
        size.height > label.zone.height * kMaxPrintHeight) {
      continue;
    }
    // The middle is the last of the spots.
    for (auto spots = spots_inside(label, size); !spots.empty(); spots.pop_back()) {
      if (!take_if_free(spots.back(), taken)) continue;
      label.print = spots.back();
      const Box limits = limits_under(spots.back(), label);
      if (!label.limits.empty() && holds(label, limits)) label.limits_print = limits;
      return;
    }
  }
}

// Spots within the zone at which a plate would hide neither the lettering nor the limits.
std::vector<Box> spots_beside_print(const Label& label, const Box& print, double font_size) {
  std::vector<Box> spots = spots_inside(label, plate_size(label, font_size));
  std::erase_if(spots, [&label, &print](const Box& spot) {
    return spot.overlaps(print) || spot.overlaps(label.limits_print.value_or(print));
  });
  return spots;
}

bool lies_on_another(const Label& label, const std::vector<Label>& labels) {
  // The boxes of polygons that interlock overlap, so a polygon is judged by its centre.
  const Box body = label.polygon ? Box::around(label.center.x, label.center.y, 1, 1) : label.zone;
  return std::any_of(labels.begin(), labels.end(), [&label, &body](const Label& other) {
    return other.priority < label.priority && overlaps_zone(other, body);
  });
}

void take_free_spot(Label& label, double font_size, const std::vector<Box>& spots,
                    std::vector<Box>& taken) {
  if (label.print && label.total.empty()) return;
  for (const Box& spot : spots) {
    if (label.plate || !take_if_free(spot, taken)) continue;
    label.plate = spot;
    label.font_size = font_size;
  }
}

}  // namespace

double text_width(std::string_view text, double font_size) {
  const auto broad = std::count_if(text.begin(), text.end(), [](char letter) {
    return (letter >= 'A' && letter <= 'Z') || letter == 'm' || letter == 'w' || letter == '@';
  });
  return (0.64 * static_cast<double>(display_width(text)) + 0.25 * static_cast<double>(broad)) *
         font_size;
}

void place_labels(std::vector<Label>& labels, const Box& felt) {
  // Small zones have the fewest spots, so they choose first.
  std::stable_sort(labels.begin(), labels.end(), [](const Label& one, const Label& other) {
    return one.zone.width * one.zone.height < other.zone.width * other.zone.height;
  });
  std::vector<Box> printed;
  std::vector<Box> taken;
  for (Label& label : labels) {
    if (!label.lettering.empty()) find_print(label, printed);
    label.is_unmarked = labels.size() > kFewZones && !label.print && lies_on_another(label, labels);
    // Among many zones, plates would hide the chips.
    if (labels.size() > kFewZones && (label.print || label.is_unmarked)) continue;
    if (label.print) {
      std::vector<Box> clear = spots_outside(label, felt);
      std::erase_if(clear, [&labels](const Box& spot) {
        return std::any_of(labels.begin(), labels.end(),
                           [&spot](const Label& other) { return overlaps_zone(other, spot); });
      });
      take_free_spot(label, kOutsideFontSize, clear, taken);
      for (const double size : kFontSizes) {
        take_free_spot(label, size, spots_beside_print(label, *label.print, size), taken);
      }
    }
    for (const double size : kFontSizes) {
      take_free_spot(label, size, spots_inside(label, plate_size(label, size)), taken);
    }
  }
  for (Label& label : labels) {
    if (labels.size() > kFewZones) break;
    take_free_spot(label, kOutsideFontSize, spots_outside(label, felt), taken);
  }
}

}  // namespace baize::command
